openapi: 3.0.3
info: {title: 拾橙商城, version: "1"}
paths:
  /products:
    get: {summary: 分页查询商品, tags: [商品管理]}
    post: {summary: 新增商品, tags: [商品管理]}
    delete: {summary: 批量删除商品, tags: [商品管理]}
  /products/{id}:
    get: {summary: 商品详情, tags: [商品管理]}
    put: {summary: 编辑商品, tags: [商品管理]}
    delete: {summary: 删除商品, tags: [商品管理]}
  /products/{id}/status:
    patch: {summary: 商品上下架, tags: [商品管理]}
  /products/export:
    get: {summary: 商品导出, tags: [商品管理]}
  /products/hot:
    get: {summary: 热销商品排行, tags: [商品管理]}
  /products/{id}/skus:
    get: {summary: 商品规格列表, tags: [商品管理]}
  /skus/{id}/stock:
    put: {summary: 调整SKU库存, tags: [商品管理]}
  /skus/{id}/price:
    put: {summary: SKU价格修改, tags: [商品管理]}
  /categories:
    get: {summary: 商品分类树, tags: [商品分类]}
    post: {summary: 添加分类, tags: [商品分类]}
  /categories/{id}:
    put: {summary: 分类修改, tags: [商品分类]}
    delete: {summary: 分类删除, tags: [商品分类]}
  /cart/items:
    get: {summary: 我的购物车, tags: [购物车]}
    post: {summary: 加入购物车, tags: [购物车]}
    delete: {summary: 清空购物车, tags: [购物车]}
  /cart/items/{id}:
    patch: {summary: 修改购物车商品数量, tags: [购物车]}
    delete: {summary: 移除购物车商品, tags: [购物车]}
  /orders:
    get: {summary: 订单列表, tags: [订单管理]}
    post: {summary: 提交订单, tags: [订单管理]}
  /orders/preview:
    post: {summary: 结算页金额试算, tags: [订单管理]}
  /orders/export:
    get: {summary: 导出订单Excel, tags: [订单管理]}
  /orders/counts:
    get: {summary: 各状态订单数量统计, tags: [订单管理]}
  /orders/{id}:
    get: {summary: 获取订单详情, tags: [订单管理]}
    delete: {summary: 删除订单, tags: [订单管理]}
  /orders/{id}/cancel:
    post: {summary: 取消订单, tags: [订单管理]}
  /orders/{id}/ship:
    post: {summary: 订单发货, tags: [订单管理]}
  /orders/batch-ship:
    post: {summary: 批量发货, tags: [订单管理]}
  /orders/{id}/receive:
    post: {summary: 确认收货, tags: [订单管理]}
  /orders/{id}/address:
    put: {summary: 修改订单收货地址, tags: [订单管理]}
  /orders/{id}/tracking:
    get: {summary: 订单物流信息, tags: [订单管理]}
  /orders/{id}/invoice:
    post: {summary: 申请开具发票, tags: [订单管理]}
  /payments:
    post: {summary: 发起支付, tags: [支付]}
  /payments/{id}:
    get: {summary: 支付结果查询, tags: [支付]}
  /payments/notify:
    post: {summary: 支付异步通知, tags: [支付]}
  /refunds:
    get: {summary: 退款单分页, tags: [售后]}
    post: {summary: 申请退款, tags: [售后]}
  /refunds/{id}:
    get: {summary: 退款单详情, tags: [售后]}
    delete: {summary: 撤销退款申请, tags: [售后]}
  /refunds/{id}/audit:
    post: {summary: 退款审核, tags: [售后]}
  /coupons:
    get: {summary: 查询优惠券列表, tags: [营销]}
    post: {summary: 创建优惠券, tags: [营销]}
  /coupons/{id}/claim:
    post: {summary: 领取优惠券, tags: [营销]}
  /coupons/{id}/grant:
    post: {summary: 向指定会员发放优惠券, tags: [营销]}
  /coupons/{id}/disable:
    post: {summary: 优惠券作废, tags: [营销]}
  /me/coupons:
    get: {summary: 我的优惠券, tags: [会员中心]}
  /me/points:
    get: {summary: 积分明细, tags: [会员中心]}
  /me/addresses:
    get: {summary: 收货地址列表, tags: [会员中心]}
    post: {summary: 新增收货地址, tags: [会员中心]}
  /me/addresses/{id}:
    put: {summary: 更新收货地址, tags: [会员中心]}
    delete: {summary: 删除收货地址, tags: [会员中心]}
  /me/addresses/{id}/default:
    put: {summary: 设为默认地址, tags: [会员中心]}
  /me/favorites/{productId}:
    put: {summary: 收藏商品, tags: [会员中心]}
    delete: {summary: 取消收藏, tags: [会员中心]}
  /products/{id}/reviews:
    get: {summary: 商品评价列表, tags: [评价]}
    post: {summary: 发表评价, tags: [评价]}
  /reviews/{id}/reply:
    post: {summary: 商家回复评价, tags: [评价]}
