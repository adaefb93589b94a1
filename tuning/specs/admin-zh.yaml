openapi: 3.0.3
info: {title: 青禾运营管理后台, version: "1"}
paths:
  /auth/login:
    post: {summary: 账号密码登录, tags: [认证]}
  /auth/smsLogin:
    post: {summary: 短信验证码登录, tags: [认证]}
  /auth/logout:
    post: {summary: 退出登录, tags: [认证]}
  /auth/captcha:
    post: {summary: 图形验证码, tags: [认证]}
  /auth/refresh:
    post: {summary: 刷新令牌, tags: [认证]}
  /user/page:
    post: {summary: 用户分页列表, tags: [用户管理]}
  /user/detail:
    post: {summary: 用户详情, tags: [用户管理]}
  /user/add:
    post: {summary: 新增用户, tags: [用户管理]}
  /user/edit:
    post: {summary: 修改用户, tags: [用户管理]}
  /user/del:
    post: {summary: 删除用户, tags: [用户管理]}
  /user/batchDel:
    post: {summary: 用户批量删除, tags: [用户管理]}
  /user/changeStatus:
    post: {summary: 用户状态修改, tags: [用户管理]}
  /user/resetPwd:
    post: {summary: 重置用户密码, tags: [用户管理]}
  /user/export:
    post: {summary: 导出用户, tags: [用户管理]}
  /user/import:
    post: {summary: 用户数据导入, tags: [用户管理]}
  /user/importTpl:
    post: {summary: 下载用户导入模板, tags: [用户管理]}
  /user/grantRoles:
    post: {summary: 给用户分配角色, tags: [用户管理]}
  /profile/info:
    post: {summary: 获取当前登录用户信息, tags: [个人中心]}
  /profile/edit:
    post: {summary: 个人资料修改, tags: [个人中心]}
  /profile/changePwd:
    post: {summary: 修改本人密码, tags: [个人中心]}
  /profile/avatar:
    post: {summary: 头像上传, tags: [个人中心]}
  /role/page:
    post: {summary: 分页查询角色, tags: [角色管理]}
  /role/options:
    post: {summary: 角色下拉选项, tags: [角色管理]}
  /role/detail:
    post: {summary: 根据ID获取角色, tags: [角色管理]}
  /role/add:
    post: {summary: 角色新增, tags: [角色管理]}
  /role/edit:
    post: {summary: 角色编辑, tags: [角色管理]}
  /role/del:
    post: {summary: 角色删除, tags: [角色管理]}
  /role/changeStatus:
    post: {summary: 启用/停用角色, tags: [角色管理]}
  /role/grantMenus:
    post: {summary: 角色菜单授权, tags: [角色管理]}
  /role/setDataRange:
    post: {summary: 设置角色数据权限, tags: [角色管理]}
  /role/members:
    post: {summary: 角色下的用户列表, tags: [角色管理]}
  /menu/tree:
    post: {summary: 菜单树, tags: [菜单管理]}
  /menu/myRoutes:
    post: {summary: 当前用户的菜单路由, tags: [菜单管理]}
  /menu/save:
    post: {summary: 保存菜单（新增或修改）, tags: [菜单管理]}
  /menu/del:
    post: {summary: 删除菜单, tags: [菜单管理]}
  /menu/sort:
    post: {summary: 菜单排序, tags: [菜单管理]}
  /dept/tree:
    post: {summary: 查询部门树, tags: [组织机构]}
  /dept/add:
    post: {summary: 添加部门, tags: [组织机构]}
  /dept/edit:
    post: {summary: 更新部门信息, tags: [组织机构]}
  /dept/move:
    post: {summary: 调整上级部门, tags: [组织机构]}
  /dept/del:
    post: {summary: 删除部门, tags: [组织机构]}
  /dict/type/page:
    post: {summary: 字典类型分页, tags: [数据字典]}
  /dict/type/add:
    post: {summary: 新增字典类型, tags: [数据字典]}
  /dict/item/listByCode:
    post: {summary: 按类型编码查询字典项, tags: [数据字典]}
  /dict/item/add:
    post: {summary: 新增字典项, tags: [数据字典]}
  /dict/item/del:
    post: {summary: 字典项删除, tags: [数据字典]}
  /dict/reload:
    post: {summary: 刷新字典缓存, tags: [数据字典]}
  /log/op/page:
    post: {summary: 操作日志分页查询, tags: [日志审计]}
  /log/op/export:
    post: {summary: 操作日志导出, tags: [日志审计]}
  /log/op/clear:
    post: {summary: 清空操作日志, tags: [日志审计]}
  /log/login/page:
    post: {summary: 登录日志, tags: [日志审计]}
  /log/login/export:
    post: {summary: 导出登录日志, tags: [日志审计]}
  /session/page:
    post: {summary: 在线用户, tags: [系统监控]}
  /session/kick:
    post: {summary: 强制下线, tags: [系统监控]}
  /job/page:
    post: {summary: 定时任务列表, tags: [定时任务]}
  /job/add:
    post: {summary: 创建定时任务, tags: [定时任务]}
  /job/pause:
    post: {summary: 任务暂停, tags: [定时任务]}
  /job/trigger:
    post: {summary: 立即执行一次, tags: [定时任务]}
  /notice/page:
    post: {summary: 公告分页, tags: [通知公告]}
  /notice/publish:
    post: {summary: 发布公告, tags: [通知公告]}
  /notice/revoke:
    post: {summary: 公告撤回, tags: [通知公告]}
