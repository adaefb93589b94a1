//! What the benchmark and the tests share: MCP clients that add little to what they measure, and synthetic specs.

pub mod http;
pub mod stdio;
pub mod synthetic;

use serde_json::{Value, json};

pub fn request(id: u64, method: &str, params: &Value) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()
}

/// The text that a model would read from the reply to a tool call or a resource read.
pub fn text_of(reply: &Value) -> String {
    let items = reply["result"].get("content").or(reply["result"].get("contents")).and_then(Value::as_array);
    let texts = items.into_iter().flatten().map(|item| &item["text"]).chain([&reply["error"]["message"]]);
    texts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
}

pub fn is_failure(reply: &Value) -> bool {
    reply.get("result").is_none()
        || reply["result"]["isError"] == true
        || reply["result"]["contents"][0]["isError"] == true
}

/// A figure from a process's `/proc` status, such as `VmHWM`, in MB. Linux only.
pub fn memory_mb(pid: u32, figure: &str) -> anyhow::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix(figure)?.split_whitespace().nth(1)?.parse::<f64>().ok());
    Ok(kibibytes.ok_or_else(|| anyhow::anyhow!("the process has no {figure}"))? * 1024.0 / 1e6)
}
