openapi: 3.0.3
info: {title: 知芽在线学堂, version: "1"}
paths:
  /api/v1/courses:
    get: {summary: 课程分页列表, tags: [课程]}
    post: {summary: 创建课程, tags: [课程]}
  /api/v1/courses/{id}:
    get: {summary: 查询课程详情, tags: [课程]}
    put: {summary: 课程信息更新, tags: [课程]}
    delete: {summary: 删除课程, tags: [课程]}
  /api/v1/courses/{id}/publish:
    post: {summary: 发布课程, tags: [课程]}
  /api/v1/courses/{id}/offline:
    post: {summary: 课程下架, tags: [课程]}
  /api/v1/courses/{id}/copy:
    post: {summary: 复制课程, tags: [课程]}
  /api/v1/courses/recommended:
    get: {summary: 首页推荐课程, tags: [课程]}
  /api/v1/courses/{id}/chapters:
    get: {summary: 课程章节目录, tags: [章节课时]}
    post: {summary: 添加章节, tags: [章节课时]}
  /api/v1/courses/{id}/chapters/order:
    put: {summary: 章节排序, tags: [章节课时]}
  /api/v1/chapters/{id}:
    delete: {summary: 章节删除, tags: [章节课时]}
  /api/v1/chapters/{id}/lessons:
    post: {summary: 新增课时, tags: [章节课时]}
  /api/v1/lessons/{id}/video:
    get: {summary: 获取视频播放地址, tags: [章节课时]}
    put: {summary: 上传课时视频, tags: [章节课时]}
  /api/v1/lessons/{id}/courseware:
    get: {summary: 课件下载, tags: [章节课时]}
  /api/v1/courses/{id}/enrollment:
    post: {summary: 课程报名, tags: [学习中心]}
    delete: {summary: 退课, tags: [学习中心]}
  /api/v1/my/courses:
    get: {summary: 我的课程, tags: [学习中心]}
  /api/v1/my/timetable:
    get: {summary: 我的课表, tags: [学习中心]}
  /api/v1/my/progress:
    get: {summary: 学习进度查询, tags: [学习中心]}
    post: {summary: 上报学习进度, tags: [学习中心]}
  /api/v1/my/mistakes:
    get: {summary: 错题本, tags: [学习中心]}
  /api/v1/my/certificates:
    get: {summary: 我的结业证书, tags: [学习中心]}
  /api/v1/students:
    get: {summary: 分页查询学员, tags: [学员管理]}
    post: {summary: 学员新增, tags: [学员管理]}
  /api/v1/students/{id}:
    get: {summary: 学员详情, tags: [学员管理]}
    put: {summary: 修改学员资料, tags: [学员管理]}
  /api/v1/students/{id}/status:
    patch: {summary: 冻结或解冻学员账号, tags: [学员管理]}
  /api/v1/students/import:
    post: {summary: 批量导入学员, tags: [学员管理]}
  /api/v1/students/export:
    get: {summary: 学员名单导出, tags: [学员管理]}
  /api/v1/students/{id}/certificates:
    post: {summary: 颁发结业证书, tags: [学员管理]}
  /api/v1/classes:
    get: {summary: 班级列表, tags: [班级]}
    post: {summary: 新建班级, tags: [班级]}
  /api/v1/classes/{id}/members:
    get: {summary: 班级花名册, tags: [班级]}
    post: {summary: 添加学员到班级, tags: [班级]}
  /api/v1/classes/{id}/members/{studentId}:
    delete: {summary: 将学员移出班级, tags: [班级]}
  /api/v1/classes/{id}/teacher:
    put: {summary: 设置授课讲师, tags: [班级]}
  /api/v1/lives:
    get: {summary: 直播课列表, tags: [直播]}
    post: {summary: 创建直播课, tags: [直播]}
  /api/v1/lives/{id}/start:
    post: {summary: 开始直播, tags: [直播]}
  /api/v1/lives/{id}/stop:
    post: {summary: 结束直播, tags: [直播]}
  /api/v1/lives/{id}/replay:
    get: {summary: 直播回放, tags: [直播]}
  /api/v1/lives/{id}/attendance:
    get: {summary: 直播出勤统计, tags: [直播]}
  /api/v1/homework:
    get: {summary: 作业列表, tags: [作业]}
    post: {summary: 布置作业, tags: [作业]}
  /api/v1/homework/{id}/submissions:
    get: {summary: 作业提交记录, tags: [作业]}
    post: {summary: 提交作业, tags: [作业]}
  /api/v1/homework/{id}/remind:
    post: {summary: 催交作业, tags: [作业]}
  /api/v1/submissions/{id}/grade:
    put: {summary: 作业批改, tags: [作业]}
  /api/v1/questions:
    get: {summary: 题库分页检索, tags: [考试]}
    post: {summary: 录入试题, tags: [考试]}
  /api/v1/questions/batch-delete:
    post: {summary: 试题批量删除, tags: [考试]}
  /api/v1/papers/generate:
    post: {summary: 随机组卷, tags: [考试]}
  /api/v1/exams:
    post: {summary: 安排考试, tags: [考试]}
  /api/v1/exams/{id}/start:
    post: {summary: 开始答题, tags: [考试]}
  /api/v1/exams/{id}/submit:
    post: {summary: 交卷, tags: [考试]}
  /api/v1/exams/{id}/scores:
    get: {summary: 考试成绩列表, tags: [考试]}
  /api/v1/exams/{id}/scores/export:
    get: {summary: 导出考试成绩, tags: [考试]}
