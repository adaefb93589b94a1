//! The MCP server: a thin layer between rmcp and the views.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, CompleteRequestParams, CompleteResult,
    CompletionInfo, ContentBlock, DiscoverResult, Implementation, InitializeResult, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Reference, ResourceContents,
    ServerCapabilities,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::catalog::{self, RELOAD};
use super::{Docs, Formats, Live};
use crate::bundle::Bundle;
use crate::tools::{self, Answer, LONGEST_ARGUMENT, ToolFormat};
use crate::view::resource::{self, ReadError, TEMPLATES};

/// How long a client may keep baked content. It never changes, but the address may come to serve a newer release.
const BAKED_TTL_MS: u64 = 3_600_000;

#[derive(Clone)]
pub(crate) struct Handler {
    pub docs: Docs,
    pub formats: Formats,
    /// Whether the client may ask for a bake: only the owner, on stdio.
    pub is_owners: bool,
    pub cache_scope: CacheScope,
}

impl Handler {
    /// The docs for one call, which a reload cannot change under it.
    fn bundle(&self) -> Arc<Bundle> {
        match &self.docs {
            Docs::Baked(bundle) => bundle.clone(),
            Docs::Live(live) => live.bundle(),
        }
    }

    fn reloader(&self) -> Option<Arc<dyn Live>> {
        match &self.docs {
            Docs::Live(live) if self.is_owners => Some(live.clone()),
            _ => None,
        }
    }

    fn ttl_ms(&self) -> u64 {
        if matches!(self.docs, Docs::Baked(_)) { BAKED_TTL_MS } else { 0 }
    }

    async fn reload(&self, live: Arc<dyn Live>) -> Result<Answer, ErrorData> {
        let (result, json) = tokio::task::spawn_blocking(move || live.reload()).await.map_err(|_| fault())?;
        let is_error = result.is_err();
        let (Ok(text) | Err(text)) = result;
        let mut answer = Answer { text, says_no: false, structured: None, is_error };
        if self.formats.tool_format == ToolFormat::Json {
            if !answer.is_error {
                answer.text = format!("{json:#}");
            }
            answer.structured = Some(json);
        }
        Ok(answer)
    }
}

fn fault() -> ErrorData {
    ErrorData::internal_error("This call hit a fault in the docs server. Other calls still work.", None)
}

/// Turns a panic into an error reply. rmcp would send none, and the client would wait for ever.
fn guarded<T>(call: impl FnOnce() -> T) -> Result<T, ErrorData> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| fault())
}

fn check_length(text: &str) -> Result<(), ErrorData> {
    if text.len() > LONGEST_ARGUMENT {
        Err(ErrorData::invalid_params(format!("The limit is {LONGEST_ARGUMENT} bytes."), None))
    } else {
        Ok(())
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> InitializeResult {
        let bundle = self.bundle();
        let info = bundle.archive().info();
        let mut result = InitializeResult::new(
            ServerCapabilities::builder().enable_completions().enable_resources().enable_tools().build(),
        );
        result.server_info = Implementation::new(catalog::server_name(&info), catalog::version(&bundle));
        result.instructions = Some(catalog::instructions(&bundle));
        result
    }

    async fn discover(&self, _: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        let mut result =
            DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), self.get_info());
        result.ttl_ms = self.ttl_ms();
        result.cache_scope = self.cache_scope;
        Ok(result)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = catalog::tools(&self.bundle(), self.reloader().is_some());
        Ok(ListToolsResult::with_all_items(tools).with_ttl_ms(self.ttl_ms()).with_cache_scope(self.cache_scope))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let answer = match self.reloader() {
            Some(live) if request.name == RELOAD => self.reload(live).await?,
            _ => {
                let arguments = request.arguments.unwrap_or_default();
                guarded(|| tools::call(&self.bundle(), &request.name, arguments, self.formats.tool_format))?
                    .ok_or_else(|| ErrorData::invalid_params("There is no such tool; tools/list names them.", None))?
            }
        };
        let mut result = CallToolResult::success(vec![ContentBlock::text(answer.text)]);
        result.structured_content = answer.structured;
        result.is_error = answer.is_error.then_some(true);
        Ok(result.into())
    }

    /// There are none, but some clients ask whatever the capabilities say.
    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::default().with_ttl_ms(self.ttl_ms()).with_cache_scope(self.cache_scope))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::default().with_ttl_ms(self.ttl_ms()).with_cache_scope(self.cache_scope))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let templates = catalog::templates(self.bundle().archive(), self.formats.output_format);
        Ok(ListResourceTemplatesResult::with_all_items(templates)
            .with_ttl_ms(self.ttl_ms())
            .with_cache_scope(self.cache_scope))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        check_length(&request.uri)?;
        let read = guarded(|| resource::read(self.bundle().archive(), &request.uri, self.formats.output_format))?;
        let items = read.map_err(|error| {
            let data = Some(serde_json::json!({ "uri": request.uri }));
            match error {
                ReadError::Malformed(message) => ErrorData::invalid_params(message, data),
                ReadError::NotFound(refusal) => ErrorData::resource_not_found(refusal.into_text(), data),
            }
        })?;
        let contents =
            items.into_iter().map(|item| ResourceContents::text(item.text, item.uri).with_mime_type(item.media_type));
        let mut result = ReadResourceResult::new(contents.collect());
        result.ttl_ms = Some(self.ttl_ms());
        result.cache_scope = Some(self.cache_scope);
        Ok(result.into())
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        let template = TEMPLATES
            .iter()
            .find(|template| matches!(&request.r#ref, Reference::Resource(asked) if asked.uri == template.uri));
        let template =
            template.ok_or_else(|| ErrorData::invalid_params("There is no such resource template.", None))?;
        let argument = &request.argument;
        check_length(&argument.value)?;
        let context = request.context.as_ref().and_then(|context| context.arguments.as_ref());
        let chosen = |name: &str| {
            context?.get(name).map(String::as_str).filter(|value| !value.is_empty() && value.len() <= LONGEST_ARGUMENT)
        };
        let (values, total) =
            guarded(|| resource::complete(self.bundle().archive(), template, &argument.name, &argument.value, chosen))?;
        let mut completion = CompletionInfo::default();
        completion.has_more = Some(total > values.len());
        completion.total = Some(total as u32);
        completion.values = values;
        Ok(CompleteResult::new(completion))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error_reply() {
        assert!(super::guarded(|| panic!("a fault in one call")).is_err());
    }
}
