openapi: 3.0.3
info: {title: 도담 인사 근태 시스템, version: "1"}
paths:
  /auth/login:
    post: {summary: 로그인, tags: [인증]}
  /auth/logout:
    post: {summary: 로그아웃, tags: [인증]}
  /auth/reissue:
    post: {summary: 액세스 토큰 재발급, tags: [인증]}
  /me:
    get: {summary: 내 정보 조회, tags: [마이페이지]}
  /me/password:
    put: {summary: 비밀번호 변경, tags: [마이페이지]}
  /me/photo:
    put: {summary: 프로필 사진 업로드, tags: [마이페이지]}
  /employees:
    get: {summary: 사원 목록 조회 (페이징), tags: [사원 관리]}
    post: {summary: 사원 등록, tags: [사원 관리]}
  /employees/{id}:
    get: {summary: 사원 상세, tags: [사원 관리]}
    put: {summary: 사원 정보를 수정합니다, tags: [사원 관리]}
    delete: {summary: 사원 삭제, tags: [사원 관리]}
  /employees/bulk-delete:
    post: {summary: 사원 일괄삭제, tags: [사원 관리]}
  /employees/excel:
    get: {summary: 사원 명부 엑셀 다운로드, tags: [사원 관리]}
    post: {summary: 엑셀로 사원 일괄 등록, tags: [사원 관리]}
  /employees/{id}/status:
    patch: {summary: 재직 상태 변경 (휴직/복직), tags: [사원 관리]}
  /employees/{id}/resign:
    post: {summary: 퇴사 처리, tags: [사원 관리]}
  /employees/{id}/reset-password:
    post: {summary: 사원 비밀번호 초기화, tags: [사원 관리]}
  /employees/{id}/transfers:
    get: {summary: 인사발령 이력, tags: [사원 관리]}
    post: {summary: 인사발령 등록, tags: [사원 관리]}
  /departments:
    get: {summary: 조직도, tags: [조직]}
    post: {summary: 부서를 생성한다, tags: [조직]}
  /departments/{id}:
    put: {summary: 부서 수정, tags: [조직]}
    delete: {summary: 부서를 삭제한다, tags: [조직]}
  /departments/{id}/members:
    get: {summary: 부서별 구성원 목록, tags: [조직]}
  /departments/{id}/head:
    put: {summary: 부서장 지정, tags: [조직]}
  /attendance/clockIn:
    post: {summary: 출근 등록, tags: [근태]}
  /attendance/clockOut:
    post: {summary: 퇴근 등록, tags: [근태]}
  /attendance/list:
    post: {summary: 출퇴근 기록 조회, tags: [근태]}
  /attendance/correct:
    post: {summary: 출퇴근 기록 정정 요청, tags: [근태]}
  /attendance/monthly:
    post: {summary: 월별 근태 통계, tags: [근태]}
  /attendance/excel:
    post: {summary: 근태내역 엑셀 다운로드, tags: [근태]}
  /attendance/overtime:
    post: {summary: 연장근무 신청, tags: [근태]}
  /leaves:
    get: {summary: 휴가 신청 내역, tags: [휴가]}
    post: {summary: 휴가 신청, tags: [휴가]}
  /leaves/{id}:
    get: {summary: 휴가 신청 단건 조회, tags: [휴가]}
    delete: {summary: 휴가 신청 취소, tags: [휴가]}
  /leaves/{id}/approve:
    post: {summary: 휴가 승인, tags: [휴가]}
  /leaves/{id}/reject:
    post: {summary: 휴가 반려, tags: [휴가]}
  /leaves/balance:
    get: {summary: 잔여 연차, tags: [휴가]}
  /leaves/grant:
    post: {summary: 연차 부여, tags: [휴가]}
  /payrolls:
    get: {summary: 급여대장 조회, tags: [급여]}
  /payrolls/calculate:
    post: {summary: 월 급여 계산 실행, tags: [급여]}
  /payrolls/{id}/close:
    post: {summary: 급여 마감, tags: [급여]}
  /payrolls/{id}/send:
    post: {summary: 급여명세서 이메일 발송, tags: [급여]}
  /me/payslips:
    get: {summary: 내 급여명세서, tags: [급여]}
  /me/bank-account:
    put: {summary: 급여 계좌 변경, tags: [급여]}
  /employees/{id}/severance:
    get: {summary: 예상 퇴직금 산출, tags: [급여]}
  /expenses:
    get: {summary: 경비 청구 목록, tags: [경비]}
    post: {summary: 경비를 청구합니다, tags: [경비]}
  /expenses/{id}/receipts:
    post: {summary: 영수증 첨부, tags: [경비]}
  /expenses/{id}/approve:
    post: {summary: 경비 승인, tags: [경비]}
  /expenses/bulk-approve:
    post: {summary: 경비 일괄 승인, tags: [경비]}
  /certificates/employment:
    post: {summary: 재직증명서 발급, tags: [증명서]}
  /certificates/career:
    post: {summary: 경력증명서 발급, tags: [증명서]}
  /certificates:
    get: {summary: 증명서 발급 이력, tags: [증명서]}
  /notices:
    get: {summary: 공지사항 리스트, tags: [공지]}
    post: {summary: 공지사항 작성, tags: [공지]}
  /notices/{id}:
    get: {summary: 공지사항 상세보기, tags: [공지]}
    put: {summary: 수정 - 공지사항, tags: [공지]}
    delete: {summary: 삭제 - 공지사항, tags: [공지]}
