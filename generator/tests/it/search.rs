//! What `search_api` puts first.

use serde_json::json;

use crate::support::{Client, assert_has, serve, serve_example};

#[track_caller]
fn assert_first(client: &mut Client, pairs: &[(&str, &str)]) {
    for (query, route) in pairs {
        let hits = client.search(query);
        assert!(hits.starts_with(&format!("{route} ")), "{query:?} should find {route} first:\n{hits}");
    }
}

#[test]
fn an_exact_name_comes_first() {
    let pairs = [
        ("withdrawBook", "DELETE /books/{bookId}"),
        ("WITHDRAW_BOOK", "DELETE /books/{bookId}"),
        ("post /books", "POST /books"),
        ("/loans", "POST /loans"),
        ("https://uploads.library.example/v1/books/42/cover", "PUT /books/{bookId}/cover"),
        ("card_number", "POST /loans"),
        ("card_number field", "POST /loans"),
    ];
    assert_first(&mut serve_example("library.yaml"), &pairs);
}

#[test]
fn verbs_synonyms_typos_and_hidden_actions_are_understood() {
    let pairs = [
        ("create a book", "POST /books"),
        ("erase book", "DELETE /books/{bookId}"),
        ("fetch all books", "GET /books"),
        ("show the book", "GET /books/{bookId}"),
        ("book picture", "PUT /books/{bookId}/cover"),
        ("add to the catalouge", "POST /books"),
        ("extend a loan", "POST /loans/{loanId}/actions"),
        ("overdue webhook", "WEBHOOK loan.overdue"),
    ];
    assert_first(&mut serve_example("library.yaml"), &pairs);
}

#[test]
fn a_searchers_word_leads_to_the_apis() {
    let spec =
        "paths: {/payouts: {post: {}, get: {}}, /quotes: {post: {}}, /orders: {post: {}}, /shipments: {get: {}}}";
    let pairs = [
        ("create an estimate", "POST /quotes"),
        ("make a withdrawal", "POST /payouts"),
        ("withdraw money", "POST /payouts"),
        ("新增订单", "POST /orders"),
    ];
    assert_first(&mut serve(spec), &pairs);
}

#[test]
fn the_object_is_told_from_its_owner() {
    let spec = "paths: {'/tags/{id}/tasks': {get: {}}, '/tasks/{id}/tags': {get: {}}}";
    let pairs = [("list tasks of a tag", "GET /tags/{id}/tasks"), ("list tags of a task", "GET /tasks/{id}/tags")];
    assert_first(&mut serve(spec), &pairs);
}

#[test]
fn a_noun_that_shares_a_verbs_stem_is_no_verb() {
    let spec =
        "paths: {/reservations: {post: {summary: Reserve a table}}, '/reservations/{id}': {get: {}, delete: {}}}";
    let pairs =
        [("reservation details", "GET /reservations/{id}"), ("reservation delete", "DELETE /reservations/{id}")];
    assert_first(&mut serve(spec), &pairs);
}

#[test]
fn html_does_not_hide_an_operations_verb() {
    let spec = "paths: {/a: {post: {description: '<p>Lists the queues.</p>'}}, /b: {post: {description: '<p>Purges a queue.</p>'}}}";
    let mut client = serve(spec);
    assert_first(&mut client, &[("show queues", "POST /a"), ("drop queue", "POST /b")]);
    assert_has(&client.search("p"), &["Nothing matches"]);
}

#[test]
fn a_long_name_is_found_however_it_is_run_together() {
    let spec = "paths: {/leasecandidatepools: {get: {summary: List LeaseCandidatePool}}, /leases: {get: {summary: List Lease}}}";
    let route = "GET /leasecandidatepools";
    let pairs = [("list LeaseCandidatePool", route), ("list leasecandidatepool", route), ("list lease", "GET /leases")];
    assert_first(&mut serve(spec), &pairs);
}

#[test]
fn pages_of_any_size_hold_each_hit_once() {
    let paths: Vec<String> =
        (0..70).map(|n| format!("/r{n}: {{get: {{summary: {}widget}}}}", "blue ".repeat(n % 5))).collect();
    let mut client = serve(&format!("paths: {{{}}}", paths.join(", ")));
    let mut hits = |limit: u32| {
        let text = client.pages("search_api", json!({ "query": "blue widget", "limit": limit })).join("\n");
        text.lines().filter(|line| line.starts_with("GET ")).map(str::to_owned).collect::<Vec<_>>()
    };
    let all = hits(50);
    assert_eq!(all.iter().collect::<std::collections::BTreeSet<_>>().len(), 70);
    assert_eq!(hits(7), all);
}

#[test]
fn an_operations_own_verb_outweighs_its_method() {
    let spec = "paths: {/tokens: {post: {summary: Get a token}, delete: {summary: Drop a token}}, /tokens/audit: {get: {summary: Token audit trail}}}";
    assert_first(&mut serve(spec), &[("fetch token", "POST /tokens")]);
}

#[test]
fn a_filler_does_not_hide_the_words_that_share_its_stem() {
    let spec = "paths: {/Calls.json: {post: {}}, /providers: {get: {}}, /system/restart: {post: {}}, /settings: {put: {summary: Server settings}}}";
    assert_first(
        &mut serve(spec),
        &[
            ("make a call", "POST /Calls.json"),
            ("list providers", "GET /providers"),
            ("restart the server", "POST /system/restart"),
        ],
    );
}

#[test]
fn adding_one_thing_to_another_does_not_make_that_other() {
    let spec = "paths: {/queues: {post: {summary: Create a queue}}, '/queues/{id}/members': {post: {summary: Add members to a queue}}}";
    assert_first(
        &mut serve(spec),
        &[("add agent to queue", "POST /queues/{id}/members"), ("add a queue", "POST /queues")],
    );
}

#[test]
fn paths_are_enough_where_there_are_no_summaries() {
    let spec = "paths: {/racks: {get: {}, post: {}}, '/racks/{id}': {get: {}, patch: {}, delete: {}}, '/racks/{id}/powerFeeds': {get: {}}}";
    let pairs = [
        ("new rack", "POST /racks"),
        ("edit a rack", "PATCH /racks/{id}"),
        ("list racks", "GET /racks"),
        ("power feeds of a rack", "GET /racks/{id}/powerFeeds"),
    ];
    assert_first(&mut serve(spec), &pairs);
}

#[test]
fn case_accents_width_and_punctuation_make_no_difference() {
    let mut client = serve("paths: {/a: {get: {summary: Crème brûlée recipes}}, /b: {get: {summary: Creme fraiche}}}");
    let first_line = |hits: String| hits.lines().next().unwrap().to_owned();
    for query in ["creme brulee", "CRÈME-BRÛLÉE!", "ｃｒｅｍｅ　ｂｒｕｌｅｅ"] {
        assert_eq!(first_line(client.search(query)), "GET /a — Crème brûlée recipes");
    }
}

#[test]
fn scripts_without_spaces_are_searched() {
    let spec = "paths: {/a: {post: {summary: 订单创建}, get: {summary: 订单列表}}, /b: {get: {summary: 在庫データを取得する}}, /c: {get: {summary: 배송지를 조회합니다}}, /d: {post: {summary: 登录}}}";
    assert_first(
        &mut serve(spec),
        &[("新增订单", "POST /a"), ("在庫ﾃﾞｰﾀ", "GET /b"), ("배송지", "GET /c"), ("登", "POST /d")],
    );
}

#[test]
fn filters_apply_before_ranking_and_list_with_no_query() {
    let mut client = serve(
        "paths: {/a: {get: {tags: [Blue Things], summary: Widget}, put: {summary: Widget, deprecated: true}}, /b: {get: {}}}",
    );
    assert_eq!(
        client.ask("search_api", json!({ "query": "widget", "method": "put", "limit": 1 })),
        "PUT /a — Widget (deprecated)"
    );
    assert_eq!(client.ask("search_api", json!({ "tag": "blue-things" })), "GET /a — Widget");
    assert_has(
        &client.pages("search_api", json!({ "tag": "untagged", "limit": 1 })).concat(),
        &["PUT /a ", "GET /b", "!GET /a"],
    );
    assert_has(&client.ask("search_api", json!({ "query": "widget", "method": "delete" })), &["2 match without"]);
}

#[test]
fn no_hit_gives_a_next_step_and_no_guesses() {
    assert_has(
        &serve_example("library.yaml").search("delete spaceship"),
        &["Nothing matches", "list_groups", "!DELETE /"],
    );
}

#[test]
fn the_lookup_for_a_path_parameter_is_offered() {
    let spec = "paths: {'/films/{id}/cast': {get: {summary: Cast}}, /search/films: {get: {summary: By title}}}";
    assert_has(&serve(spec).search("cast of Metropolis"), &["GET /films/{id}/cast ", "GET /search/films "]);
}
