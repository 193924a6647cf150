//! Requests to a forge's API: one at a time, within one time limit, and to one origin only.

use std::cell::Cell;
use std::time::{Duration, Instant};

use http::{HeaderMap, Method, StatusCode, header};
use octocrab::Octocrab;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::{Error, Service};
use crate::output::escape;

const USER_AGENT: &str = concat!("linespots/", env!("CARGO_PKG_VERSION"));

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// The wait after a rate limit that names none, as GitHub asks.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);

/// The waits before each further round, when a forge is failing.
const BACKOFF: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];

/// Forges ask for a second between writes when there are many. The first few go at once.
const UNPACED_WRITES: u32 = 5;

/// How to reach a forge.
#[derive(Debug)]
pub struct Access {
    /// The root of its REST API.
    pub api: Url,
    /// Who we are.
    pub token: SecretString,
    /// Certificate authorities in PEM, trusted besides the system's.
    pub extra_roots: Vec<u8>,
    /// The time for all requests and waits together.
    pub time_limit: Duration,
}

/// A connection to one API.
pub(super) struct Http<'a> {
    access: &'a Access,
    /// It serves GitLab too, as a plain client that sends a bearer token.
    client: Octocrab,
    accept: &'static str,
    runtime: tokio::runtime::Runtime,
    started: Instant,
    writes: Cell<u32>,
}

struct Response {
    status: StatusCode,
    headers: HeaderMap,
    body: String,
}

impl<'a> Http<'a> {
    pub fn new(service: Service, access: &'a Access) -> Result<Self, Error> {
        if !access.token.expose_secret().bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::MalformedToken);
        }
        let setup = |error: &dyn std::error::Error| Error::Setup(escape::brief(root_cause(error).as_bytes()));
        // This fails only if a provider is installed already.
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is small and builds everywhere")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| setup(&error))?;
        let client = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            // A redirect could take the token elsewhere, or turn a write into a read that seems to succeed.
            .redirect(reqwest::redirect::Policy::none())
            .tls_certs_merge(reqwest::Certificate::from_pem_bundle(&access.extra_roots).map_err(|error| setup(&error))?)
            .build()
            .map_err(|error| setup(&error))?;
        let client = {
            let _context = runtime.enter();
            // Based at the origin, since GitHub Enterprise Server has GraphQL outside the REST root.
            let builder = Octocrab::builder().base_uri(access.api.origin().ascii_serialization());
            let builder = builder.map_err(|error| setup(&error))?.personal_token(access.token.clone());
            let builder = builder.add_header(header::USER_AGENT, USER_AGENT.to_owned());
            builder.build_with_reqwest(client).map_err(|error| setup(&error))?
        };
        let accept = if service == Service::GitHub { "application/vnd.github+json" } else { "application/json" };
        Ok(Self { access, client, accept, runtime, started: Instant::now(), writes: Cell::new(0) })
    }

    /// The path of the REST API's root, without a final slash.
    pub fn root(&self) -> &'a str {
        self.access.api.path().trim_end_matches('/')
    }

    /// Sends a request that changes nothing, and parses the answer.
    pub fn read<T: DeserializeOwned>(&self, method: Method, path: &str, body: Option<&Value>) -> Result<T, Error> {
        self.parse(path, &self.send(&method, path, body)?)
    }

    /// Gives each page of a list to `take`, until there is no other or `take` returns false.
    ///
    /// `path` ends in a query, which says how long a page is.
    pub fn pages<T: DeserializeOwned>(&self, path: &str, mut take: impl FnMut(Vec<T>) -> bool) -> Result<(), Error> {
        // `Link` only says whether to go on. Its address may name another host, so it is never used.
        for page in 1.. {
            let response = self.send(&Method::GET, &format!("{path}&page={page}"), None)?;
            let mut links = response.headers.get_all(header::LINK).iter().filter_map(|link| link.to_str().ok());
            if !take(self.parse(path, &response)?) || !links.any(|link| link.contains("rel=\"next\"")) {
                break;
            }
        }
        Ok(())
    }

    /// Sends a request that changes something. It is sent again only after a rate limit, which stores nothing.
    pub fn write(&self, method: Method, path: &str, body: Option<&Value>) -> Result<(), Error> {
        self.writes.set(self.writes.get() + 1);
        if self.writes.get() > UNPACED_WRITES {
            self.pause(Duration::from_secs(1));
        }
        match self.send(&method, path, body) {
            Err(Error::NotFound(_)) if method == Method::DELETE => Ok(()),
            // Any web page would answer 200, so see that the API did.
            Ok(response) if method != Method::DELETE => self.parse::<serde::de::IgnoredAny>(path, &response).map(drop),
            result => result.map(drop),
        }
    }

    /// Starts a round of requests anew while the forge is failing.
    pub fn persist<T>(&self, mut round: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
        for wait in BACKOFF {
            match round() {
                Err(Error::Unavailable(_)) => self.pause(wait),
                other => return other,
            }
        }
        round()
    }

    /// Sleeps, but not past the time limit.
    fn pause(&self, duration: Duration) {
        // The runtime keeps turning, so that it sees the server close an idle connection.
        self.runtime.block_on(async { tokio::time::sleep(duration.min(self.time_left())).await });
    }

    /// A server's words, made safe to print.
    pub fn quote(&self, text: &str) -> String {
        escape::brief(text.replace(self.access.token.expose_secret(), "***").as_bytes())
    }

    fn time_left(&self) -> Duration {
        self.access.time_limit.saturating_sub(self.started.elapsed())
    }

    fn send(&self, method: &Method, path: &str, body: Option<&Value>) -> Result<Response, Error> {
        let request = format!("{method} {}{path}", self.origin());
        loop {
            let timeout = REQUEST_TIMEOUT.min(self.time_left());
            if timeout.is_zero() {
                return Err(Error::OutOfTime(self.access.time_limit));
            }
            let exchange = async { tokio::time::timeout(timeout, self.exchange(method, path, body)).await };
            let response = match self.runtime.block_on(exchange) {
                Ok(Ok(response)) => response,
                Ok(Err(cause)) => {
                    let text = format!("{request} failed: {}", self.quote(&cause));
                    return Err(if cause.contains("certificate") {
                        Error::Untrusted(text)
                    } else {
                        Error::Unavailable(text)
                    });
                }
                Err(_) if self.time_left().is_zero() => return Err(Error::OutOfTime(self.access.time_limit)),
                Err(_) => {
                    return Err(Error::Unavailable(format!("{request} got no answer in {} s", timeout.as_secs())));
                }
            };
            match response.rate_limit_wait() {
                Some(wait) if wait >= self.time_left() => return Err(Error::RateLimited(wait)),
                Some(wait) => self.pause(wait),
                None => return self.judge(&request, response),
            }
        }
    }

    fn origin(&self) -> String {
        self.access.api.origin().ascii_serialization()
    }

    async fn exchange(&self, method: &Method, path: &str, body: Option<&Value>) -> Result<Response, String> {
        let cause = |error: octocrab::Error| root_cause(&error);
        let request = http::Request::builder().method(method).uri(path).header(header::ACCEPT, self.accept);
        let response =
            self.client.execute(self.client.build_request(request, body).map_err(cause)?).await.map_err(cause)?;
        let (status, headers) = (response.status(), response.headers().clone());
        Ok(Response { status, headers, body: self.client.body_to_string(response).await.map_err(cause)? })
    }

    fn judge(&self, request: &str, response: Response) -> Result<Response, Error> {
        if response.status.is_success() {
            return Ok(response);
        }
        let answer = format!("{request} answered {}{}", response.status, self.explanation(&response));
        Err(match response.status.as_u16() {
            401 => Error::Unauthorized(answer),
            403 => Error::Forbidden(answer),
            404 => Error::NotFound(answer),
            400 | 422 => Error::Invalid(answer),
            408 | 500.. => Error::Unavailable(answer),
            _ => Error::Unexpected(answer),
        })
    }

    /// What an error's body says, in brackets. The forges spread it over several fields, as strings or objects.
    fn explanation(&self, response: &Response) -> String {
        let body: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let fields = ["message", "errors", "error"].into_iter().filter_map(|field| body.get(field));
        let parts: Vec<_> =
            fields.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)).collect();
        if parts.is_empty() { String::new() } else { format!(" ({})", self.quote(&parts.join(": "))) }
    }

    fn parse<T: DeserializeOwned>(&self, path: &str, response: &Response) -> Result<T, Error> {
        serde_json::from_str(&response.body).map_err(|error| {
            let cause = self.quote(&error.to_string());
            Error::Unexpected(format!("{}{path} did not answer as the forge's API does: {cause}", self.origin()))
        })
    }
}

impl Response {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// How long to wait before sending again, if this is a rate limit.
    fn rate_limit_wait(&self) -> Option<Duration> {
        let is_used_up = self.header("x-ratelimit-remaining") == Some("0");
        let retry_after = self.header("retry-after");
        let is_limited = match self.status.as_u16() {
            429 => true,
            403 => is_used_up || retry_after.is_some() || self.body.contains("rate limit"),
            200 => self.has_graphql_limit_error(),
            _ => false,
        };
        let told = match retry_after {
            Some(seconds) => seconds.parse().ok(),
            None => self.seconds_until_reset().filter(|_| is_used_up),
        };
        is_limited.then(|| told.map_or(DEFAULT_WAIT, |seconds: u64| Duration::from_secs(seconds.max(1))))
    }

    /// GraphQL reports its limits inside a success. Only the errors count, since a comment may hold any words.
    fn has_graphql_limit_error(&self) -> bool {
        let body: Value = serde_json::from_str(&self.body).unwrap_or_default();
        let errors = body["errors"].to_string();
        errors.contains("RATE_LIMIT") || errors.contains("rate limit")
    }

    /// By the server's clock, as ours may differ.
    fn seconds_until_reset(&self) -> Option<u64> {
        let now = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(self.header("date")?).ok()?;
        let reset: u64 = self.header("x-ratelimit-reset")?.parse().ok()?;
        Some(reset.saturating_sub(now.as_second().try_into().ok()?))
    }
}

/// The innermost error names the cause; the outer ones only say that a request failed.
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
