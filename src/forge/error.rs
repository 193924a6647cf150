//! Why a forge could not be read or written.

use std::time::Duration;

/// Why a forge could not be read or written. The texts are safe to print and never hold the token.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The token cannot go into a header.
    #[error("the token holds a space, a line break or a character that is not ASCII")]
    MalformedToken,
    /// TLS or the runtime could not be started.
    #[error("could not set up the connection: {0}")]
    Setup(String),
    /// The server's certificate is not one to send a token to.
    #[error("{0}")]
    Untrusted(String),
    /// The forge does not know the token.
    #[error("the token was rejected: {0}")]
    Unauthorized(String),
    /// The token may not do this.
    #[error("the token lacks permission: {0}")]
    Forbidden(String),
    /// There is no such thing, or the token may not see it.
    #[error("{0}")]
    NotFound(String),
    /// The forge refused what was sent, such as a comment's lines.
    #[error("{0}")]
    Invalid(String),
    /// No answer, or a server error. A write may or may not have taken effect.
    #[error("{0}")]
    Unavailable(String),
    /// The forge asks for a longer wait than there is time for.
    #[error("the forge's rate limit asks for a wait of {} s, which would pass the time limit", .0.as_secs())]
    RateLimited(Duration),
    /// The time for delivery is used up.
    #[error("the time limit of {} s has passed", .0.as_secs())]
    OutOfTime(Duration),
    /// An answer that the API does not give, such as a redirect or a web page.
    #[error("{0}")]
    Unexpected(String),
}
