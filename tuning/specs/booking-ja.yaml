openapi: 3.0.3
info: {title: こもれび宿泊予約, version: "1"}
paths:
  /auth/login:
    post: {summary: ログイン, tags: [認証]}
  /auth/logout:
    post: {summary: ログアウト, tags: [認証]}
  /auth/password-reset:
    post: {summary: パスワード再設定メールを送信する, tags: [認証]}
  /me/password:
    put: {summary: パスワード変更, tags: [認証]}
  /hotels:
    get: {summary: 宿泊施設を検索する, tags: [施設]}
    post: {summary: 施設登録, tags: [施設]}
  /hotels/{id}:
    get: {summary: 施設詳細, tags: [施設]}
    put: {summary: 施設情報の更新, tags: [施設]}
    delete: {summary: 施設を削除する, tags: [施設]}
  /hotels/{id}/status:
    patch: {summary: 施設の公開・非公開切替, tags: [施設]}
  /hotels/{id}/photos:
    post: {summary: 施設写真アップロード, tags: [施設]}
  /hotels/{id}/rooms:
    get: {summary: 客室一覧取得, tags: [客室]}
    post: {summary: 客室を追加する, tags: [客室]}
  /rooms/{id}:
    get: {summary: 客室詳細取得, tags: [客室]}
    put: {summary: 客室情報編集, tags: [客室]}
    delete: {summary: 客室削除, tags: [客室]}
  /rooms/{id}/cleaning:
    patch: {summary: 清掃ステータス更新, tags: [客室]}
  /hotels/{id}/availability:
    get: {summary: 空室状況照会, tags: [客室]}
    put: {summary: 販売室数の一括更新, tags: [客室]}
  /plans:
    get: {summary: 宿泊プラン一覧, tags: [プラン]}
    post: {summary: 新規作成（宿泊プラン）, tags: [プラン]}
  /plans/{id}:
    put: {summary: 宿泊プランを更新します, tags: [プラン]}
  /plans/{id}/copy:
    post: {summary: プランの複製, tags: [プラン]}
  /plans/bulk-delete:
    post: {summary: プラン一括削除, tags: [プラン]}
  /plans/{id}/rates:
    get: {summary: 料金カレンダー, tags: [プラン]}
    put: {summary: 日別料金を設定する, tags: [プラン]}
  /reservations:
    get: {summary: 予約一覧（ページング）, tags: [予約]}
    post: {summary: 予約を作成する, tags: [予約]}
  /reservations/quote:
    post: {summary: 宿泊料金の見積もり, tags: [予約]}
  /reservations/export:
    get: {summary: 予約データCSV出力, tags: [予約]}
  /reservations/{id}:
    get: {summary: 予約詳細の取得, tags: [予約]}
    patch: {summary: 予約内容変更, tags: [予約]}
  /reservations/{id}/cancel:
    post: {summary: 予約キャンセル, tags: [予約]}
  /reservations/{id}/cancel-fee:
    get: {summary: キャンセル料の計算, tags: [予約]}
  /reservations/{id}/resend-mail:
    post: {summary: 予約確認メール再送, tags: [予約]}
  /waitlist:
    post: {summary: キャンセル待ち登録, tags: [予約]}
  /front/arrivals:
    get: {summary: 本日の到着予定者, tags: [フロント]}
  /front/checkIn:
    post: {summary: チェックイン処理, tags: [フロント]}
  /front/checkOut:
    post: {summary: チェックアウト処理, tags: [フロント]}
  /front/assignRoom:
    post: {summary: 部屋割り当て, tags: [フロント]}
  /front/noShow:
    post: {summary: 無断不泊として記録する, tags: [フロント]}
  /members:
    get: {summary: 会員検索, tags: [会員]}
    post: {summary: 新規会員登録, tags: [会員]}
  /members/export:
    get: {summary: 会員一覧をエクスポート, tags: [会員]}
  /members/{id}:
    get: {summary: 会員情報を取得します, tags: [会員]}
    put: {summary: 会員情報を更新します, tags: [会員]}
    delete: {summary: 退会処理, tags: [会員]}
  /members/{id}/stays:
    get: {summary: 宿泊履歴, tags: [会員]}
  /members/{id}/points:
    get: {summary: ポイント残高照会, tags: [会員]}
    post: {summary: ポイント付与, tags: [会員]}
  /payments:
    get: {summary: 決済履歴一覧, tags: [決済]}
    post: {summary: クレジットカード決済の実行, tags: [決済]}
  /payments/{id}/refund:
    post: {summary: 返金する, tags: [決済]}
  /payments/{id}/receipt:
    get: {summary: 領収書PDF発行, tags: [決済]}
  /hotels/{id}/reviews:
    get: {summary: 口コミ一覧, tags: [口コミ]}
    post: {summary: 口コミを投稿する, tags: [口コミ]}
  /reviews/{id}:
    delete: {summary: 口コミの削除, tags: [口コミ]}
  /reviews/{id}/reply:
    post: {summary: 口コミへの返信, tags: [口コミ]}
  /reports/sales:
    get: {summary: 月別売上集計, tags: [レポート]}
  /reports/occupancy:
    get: {summary: 客室稼働率レポート, tags: [レポート]}
