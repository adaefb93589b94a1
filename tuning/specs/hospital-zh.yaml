openapi: 3.0.3
info: {title: 澄溪医院信息平台, version: "1"}
paths:
  /patient/page:
    get: {summary: 患者分页查询, tags: [患者档案]}
  /patient/get:
    get: {summary: 患者基本信息, tags: [患者档案]}
  /patient/getByIdCard:
    get: {summary: 根据身份证号查询患者, tags: [患者档案]}
  /patient/create:
    post: {summary: 患者建档, tags: [患者档案]}
  /patient/update:
    post: {summary: 修改患者档案, tags: [患者档案]}
  /patient/merge:
    post: {summary: 合并重复档案, tags: [患者档案]}
  /patient/export:
    get: {summary: 导出患者名单, tags: [患者档案]}
  /patient/allergy/list:
    get: {summary: 过敏史, tags: [患者档案]}
  /patient/card/bind:
    post: {summary: 绑定就诊卡, tags: [患者档案]}
  /patient/card/unbind:
    post: {summary: 就诊卡解绑, tags: [患者档案]}
  /dept/list:
    get: {summary: 科室列表, tags: [科室与医生]}
  /doctor/listByDept:
    get: {summary: 按科室查询医生, tags: [科室与医生]}
  /doctor/get:
    get: {summary: 医生详情, tags: [科室与医生]}
  /doctor/create:
    post: {summary: 新增医生, tags: [科室与医生]}
  /doctor/updateStatus:
    post: {summary: 医生在岗状态变更, tags: [科室与医生]}
  /schedule/list:
    get: {summary: 查询医生排班, tags: [排班]}
  /schedule/create:
    post: {summary: 新增排班, tags: [排班]}
  /schedule/batchDelete:
    post: {summary: 排班批量删除, tags: [排班]}
  /schedule/suspend:
    post: {summary: 停诊, tags: [排班]}
  /schedule/slots:
    get: {summary: 剩余号源, tags: [排班]}
  /reg/create:
    post: {summary: 预约挂号, tags: [门诊挂号]}
  /reg/cancel:
    post: {summary: 退号, tags: [门诊挂号]}
  /reg/reschedule:
    post: {summary: 预约改期, tags: [门诊挂号]}
  /reg/page:
    get: {summary: 挂号记录分页, tags: [门诊挂号]}
  /reg/get:
    get: {summary: 挂号单详情, tags: [门诊挂号]}
  /reg/export:
    get: {summary: 挂号记录导出, tags: [门诊挂号]}
  /reg/checkIn:
    post: {summary: 到院签到, tags: [门诊挂号]}
  /queue/list:
    get: {summary: 候诊队列, tags: [分诊]}
  /queue/callNext:
    post: {summary: 叫号, tags: [分诊]}
  /emr/save:
    post: {summary: 保存门诊病历, tags: [电子病历]}
  /emr/get:
    get: {summary: 查看病历详情, tags: [电子病历]}
  /emr/history:
    get: {summary: 患者历史病历列表, tags: [电子病历]}
  /emr/sign:
    post: {summary: 病历电子签名, tags: [电子病历]}
  /diagnosis/search:
    get: {summary: ICD诊断编码检索, tags: [电子病历]}
  /rx/create:
    post: {summary: 开立处方, tags: [处方]}
  /rx/page:
    get: {summary: 分页查询处方, tags: [处方]}
  /rx/get:
    get: {summary: 处方明细, tags: [处方]}
  /rx/audit:
    post: {summary: 药师审方, tags: [处方]}
  /rx/void:
    post: {summary: 处方作废, tags: [处方]}
  /drug/page:
    get: {summary: 药品目录, tags: [药房]}
  /drug/stock:
    get: {summary: 药品库存查询, tags: [药房]}
  /drug/stockIn:
    post: {summary: 药品入库, tags: [药房]}
  /drug/expiring:
    get: {summary: 近效期药品预警, tags: [药房]}
  /drug/dispense:
    post: {summary: 确认发药, tags: [药房]}
  /drug/return:
    post: {summary: 退药, tags: [药房]}
  /lab/apply:
    post: {summary: 提交检验申请, tags: [检验检查]}
  /lab/report/list:
    get: {summary: 检验报告列表, tags: [检验检查]}
  /lab/report/get:
    get: {summary: 检验报告详情, tags: [检验检查]}
  /lab/report/pdf:
    get: {summary: 下载检验报告PDF, tags: [检验检查]}
  /imaging/report/get:
    get: {summary: 获取影像检查报告, tags: [检验检查]}
  /inpatient/admit:
    post: {summary: 入院登记, tags: [住院]}
  /inpatient/discharge:
    post: {summary: 办理出院, tags: [住院]}
  /inpatient/transfer:
    post: {summary: 转科, tags: [住院]}
  /inpatient/vitals/add:
    post: {summary: 生命体征录入, tags: [住院]}
  /bed/available:
    get: {summary: 空闲床位查询, tags: [住院]}
  /bed/assign:
    post: {summary: 分配床位, tags: [住院]}
  /bill/unpaid:
    get: {summary: 待缴费项目, tags: [收费]}
  /bill/pay:
    post: {summary: 门诊缴费, tags: [收费]}
  /bill/refund:
    post: {summary: 门诊退费, tags: [收费]}
  /bill/deposit:
    post: {summary: 住院预交金充值, tags: [收费]}
  /bill/insuranceSettle:
    post: {summary: 医保结算, tags: [收费]}
