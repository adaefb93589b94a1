openapi: 3.0.3
info: {title: 雁驰物流运输平台, version: "1"}
paths:
  /waybill/queryPage:
    post: {summary: 运单-分页查询, tags: [运单]}
  /waybill/queryDetail:
    post: {summary: 运单-详情, tags: [运单]}
  /waybill/create:
    post: {summary: 运单-新建, tags: [运单]}
  /waybill/modify:
    post: {summary: 运单-修改, tags: [运单]}
  /waybill/cancel:
    post: {summary: 运单-取消, tags: [运单]}
  /waybill/batchRemove:
    post: {summary: 运单-批量删除, tags: [运单]}
  /waybill/importExcel:
    post: {summary: 批量导入运单, tags: [运单]}
  /waybill/exportExcel:
    post: {summary: 导出运单, tags: [运单]}
  /waybill/printLabel:
    post: {summary: 打印电子面单, tags: [运单]}
  /waybill/intercept:
    post: {summary: 在途拦截, tags: [运单]}
  /waybill/redirect:
    post: {summary: 改派收件地址, tags: [运单]}
  /trace/query:
    post: {summary: 物流轨迹查询, tags: [轨迹]}
  /trace/batchQuery:
    post: {summary: 批量查询物流轨迹, tags: [轨迹]}
  /trace/subscribe:
    post: {summary: 订阅轨迹推送, tags: [轨迹]}
  /trace/unsubscribe:
    post: {summary: 取消轨迹订阅, tags: [轨迹]}
  /trace/eta:
    post: {summary: 预计送达时间, tags: [轨迹]}
  /pickup/book:
    post: {summary: 预约上门取件, tags: [揽派]}
  /pickup/cancel:
    post: {summary: 取消取件预约, tags: [揽派]}
  /pickup/confirm:
    post: {summary: 揽收确认, tags: [揽派]}
  /delivery/assign:
    post: {summary: 指派派件员, tags: [揽派]}
  /delivery/myTasks:
    post: {summary: 我的待派送任务, tags: [揽派]}
  /delivery/sign:
    post: {summary: 签收登记, tags: [揽派]}
  /delivery/reject:
    post: {summary: 拒收登记, tags: [揽派]}
  /delivery/uploadPod:
    post: {summary: 回单上传, tags: [揽派]}
  /vehicle/queryPage:
    post: {summary: 车辆分页列表, tags: [车辆管理]}
  /vehicle/queryIdle:
    post: {summary: 查询空闲车辆, tags: [车辆管理]}
  /vehicle/create:
    post: {summary: 录入车辆, tags: [车辆管理]}
  /vehicle/modify:
    post: {summary: 车辆信息维护, tags: [车辆管理]}
  /vehicle/remove:
    post: {summary: 删除车辆, tags: [车辆管理]}
  /vehicle/switchStatus:
    post: {summary: 车辆启用禁用, tags: [车辆管理]}
  /vehicle/location:
    post: {summary: 车辆实时位置, tags: [车辆管理]}
  /vehicle/playback:
    post: {summary: 车辆历史轨迹回放, tags: [车辆管理]}
  /driver/queryPage:
    post: {summary: 分页获取司机, tags: [司机管理]}
  /driver/queryDetail:
    post: {summary: 司机档案, tags: [司机管理]}
  /driver/create:
    post: {summary: 添加司机, tags: [司机管理]}
  /driver/audit:
    post: {summary: 司机资质审核, tags: [司机管理]}
  /driver/bindVehicle:
    post: {summary: 司机绑定车辆, tags: [司机管理]}
  /driver/unbindVehicle:
    post: {summary: 司机解绑车辆, tags: [司机管理]}
  /dispatch/create:
    post: {summary: 生成调度单, tags: [运输调度]}
  /dispatch/queryPage:
    post: {summary: 调度单列表, tags: [运输调度]}
  /dispatch/depart:
    post: {summary: 发车确认, tags: [运输调度]}
  /dispatch/arrive:
    post: {summary: 到车确认, tags: [运输调度]}
  /dispatch/planRoute:
    post: {summary: 智能线路规划, tags: [运输调度]}
  /site/queryPage:
    post: {summary: 网点分页, tags: [网点]}
  /site/nearby:
    post: {summary: 附近网点, tags: [网点]}
  /site/checkCoverage:
    post: {summary: 校验地址是否在服务范围内, tags: [网点]}
  /wh/inbound:
    post: {summary: 扫描入库, tags: [仓储]}
  /wh/outbound:
    post: {summary: 扫描出库, tags: [仓储]}
  /wh/stock/queryPage:
    post: {summary: 库存查询, tags: [仓储]}
  /wh/stock/exportExcel:
    post: {summary: 库存明细导出, tags: [仓储]}
  /wh/stocktake:
    post: {summary: 发起盘点, tags: [仓储]}
  /wh/transfer:
    post: {summary: 仓间调拨, tags: [仓储]}
  /freight/estimate:
    post: {summary: 运费试算, tags: [计费结算]}
  /freight/tpl/save:
    post: {summary: 保存运费模板, tags: [计费结算]}
  /statement/queryPage:
    post: {summary: 对账单分页查询, tags: [计费结算]}
  /statement/confirm:
    post: {summary: 确认对账单, tags: [计费结算]}
  /statement/exportExcel:
    post: {summary: 对账单导出, tags: [计费结算]}
  /abnormal/report:
    post: {summary: 异常件上报, tags: [异常与理赔]}
  /abnormal/queryPage:
    post: {summary: 异常件列表, tags: [异常与理赔]}
  /claim/apply:
    post: {summary: 申请理赔, tags: [异常与理赔]}
  /claim/audit:
    post: {summary: 理赔审批, tags: [异常与理赔]}
