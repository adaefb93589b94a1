//! Downloads documents. Credentials go to the spec's own origin only, and appear in no message.

use std::error::Error;
use std::str::FromStr;
use std::sync::OnceLock;
use std::time::Duration;

use base64::Engine;
use reqwest::StatusCode;
use reqwest::blocking::{Client, Response};
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, LOCATION};
use specbake_runtime::store::pointer::percent_decode;
use url::{Origin, Url};

use super::{Options, Spec};
use crate::bake::limits;
use crate::diagnostic::Diagnostic;

/// One `--header`.
#[derive(Clone, Debug)]
pub struct Header(HeaderName, HeaderValue);

impl FromStr for Header {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // No header name holds `:` or `=`, so curl's spelling is never ambiguous.
        let (name, value) = text.split_once(['=', ':']).ok_or("write it as NAME=VALUE")?;
        let mut value =
            HeaderValue::from_str(value.trim()).map_err(|_| "its value holds a character that HTTP does not allow")?;
        value.set_sensitive(true);
        Ok(Self(name.trim().parse().map_err(|_| "its name is not one that HTTP allows")?, value))
    }
}

/// A URL that is fit to print: no user, password or query.
pub fn redacted(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPath])
}

pub struct Fetcher {
    client: OnceLock<Result<Client, String>>,
    origin: Option<Origin>,
    credentials: HeaderMap,
    timeout: Duration,
}

impl Fetcher {
    pub fn new(options: &Options) -> Self {
        let url = if let Spec::Url(url) = &options.spec { Some(url) } else { None };
        let login = url.filter(|url| !url.username().is_empty() || url.password().is_some()).and_then(|url| {
            let pair =
                format!("{}:{}", percent_decode(url.username()), percent_decode(url.password().unwrap_or_default()));
            Some((
                AUTHORIZATION,
                format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(pair)).parse().ok()?,
            ))
        });
        let mut credentials = HeaderMap::new();
        for (name, value) in
            login.into_iter().chain(options.headers.iter().map(|header| (header.0.clone(), header.1.clone())))
        {
            credentials.insert(name, value);
        }
        Self { client: OnceLock::new(), origin: url.map(Url::origin), credentials, timeout: options.timeout }
    }

    /// Gets `url`, following the redirects that `may_follow` allows. The response is a success or `304`.
    pub fn get(
        &self,
        url: &Url,
        extra: &HeaderMap,
        may_follow: impl Fn(&Url) -> Result<(), Diagnostic>,
    ) -> Result<Response, Diagnostic> {
        let failed =
            |reason: &str| Diagnostic::error("unreadable", format!("cannot fetch {}: {reason}", redacted(url)));
        let client = self.client.get_or_init(client).as_ref().map_err(|reason| failed(reason))?;
        let mut next = url.clone();
        for _ in 0..=limits::REDIRECTS {
            // reqwest would send these itself, wherever the URL leads.
            _ = (next.set_username(""), next.set_password(None));
            let mut request = client
                .get(next.clone())
                .timeout(self.timeout)
                .header(ACCEPT, "application/json, application/yaml, */*");
            if Some(next.origin()) == self.origin {
                request = request.headers(self.credentials.clone());
            }
            let response = request
                .headers(extra.clone())
                .send()
                .map_err(|error| self.failure(url, error.is_timeout(), &error.without_url()))?;
            let status = response.status();
            match response.headers().get(LOCATION).and_then(|location| next.join(location.to_str().ok()?).ok()) {
                Some(target) if status.is_redirection() => next = may_follow(&target).map(|()| target)?,
                _ if status.is_success() || status == StatusCode::NOT_MODIFIED => return Ok(response),
                _ if matches!(status.as_u16(), 401 | 403) => {
                    return Err(failed(&format!("the server answered {status}"))
                        .help("send credentials with --header 'Authorization=Bearer …'"));
                }
                _ => return Err(failed(&format!("the server answered {status}")).help("check the URL")),
            }
        }
        Err(failed(&format!("it redirects past the limit of {} times", limits::REDIRECTS)).help("check the URL"))
    }

    /// Names only the innermost cause, since the outer ones repeat the URL with its query.
    pub(super) fn failure(&self, url: &Url, is_timeout: bool, error: &(dyn Error + 'static)) -> Diagnostic {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string();
        let is_timeout = is_timeout || cause.contains("timed out");
        let reason = if is_timeout { format!("no answer within {} ms", self.timeout.as_millis()) } else { cause };
        let help = if is_timeout { "allow more time with --timeout" } else { "check the URL and the network" };
        Diagnostic::error("unreadable", format!("cannot fetch {}: {reason}", redacted(url))).help(help)
    }
}

#[allow(deprecated, reason = "the other provider adds post-quantum key exchange, and minutes of C to every cold build")]
fn client() -> Result<Client, String> {
    // This fails only when a provider is already installed.
    _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(concat!("specbake/", env!("CARGO_PKG_VERSION")));
    builder.build().map_err(|error| error.source().map_or(error.to_string(), ToString::to_string))
}
