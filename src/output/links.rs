//! Links to commits on a forge's web pages.

use url::Url;

use crate::types::ObjectId;

/// Where a repository's commits can be read in a browser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Links {
    /// A commit's address without its id. It holds no credentials and nothing that could end a Markdown link.
    commits: String,
    project: String,
}

impl Links {
    /// From a repository's page on GitHub, or on a forge with the same addresses.
    pub fn github(page: &str) -> Option<Self> {
        Self::new(&Url::parse(page).ok()?, "commit")
    }

    /// From a project's page on GitLab.
    pub fn gitlab(page: &str) -> Option<Self> {
        Self::new(&Url::parse(page).ok()?, "-/commit")
    }

    /// From the URL of a git remote; `None` if it names no web host, as a local path or an SSH alias does.
    pub fn from_remote(url: &str) -> Option<Self> {
        let remote = if url.contains("://") {
            Url::parse(url).ok()?
        } else {
            let (host, path) = url.split_once(':').filter(|(host, _)| !host.contains('/'))?;
            Url::parse(&format!("ssh://{host}/{}", path.trim_start_matches('/'))).ok()?
        };
        let host = remote.host_str()?;
        let route = match host {
            "bitbucket.org" => "commits",
            _ if host.contains("gitlab") => "-/commit",
            _ => "commit",
        };
        match remote.scheme() {
            "ssh" | "git" if host.contains('.') => {
                let host = host.strip_prefix("ssh.").or(host.strip_prefix("altssh.")).unwrap_or(host);
                Self::new(&Url::parse(&format!("https://{host}{}", remote.path())).ok()?, route)
            }
            _ => Self::new(&remote, route),
        }
    }

    fn new(page: &Url, route: &str) -> Option<Self> {
        let path = page.path().trim_end_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        let commits = format!("{}{path}/{route}/", page.origin().ascii_serialization());
        let is_inert = commits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~:/%+".contains(&byte));
        let project = path.trim_start_matches('/').to_owned();
        (matches!(page.scheme(), "http" | "https") && !path.is_empty() && is_inert).then_some(Self { commits, project })
    }

    /// The repository's name on the forge, such as `acme/shop`.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// The address of a commit's page.
    pub fn commit(&self, id: ObjectId) -> String {
        format!("{}{id}", self.commits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prefix(remote: &str) -> Option<String> {
        Links::from_remote(remote).map(|links| links.commits)
    }

    #[test]
    fn every_spelling_of_a_remote_gives_one_page_without_credentials() {
        for remote in [
            "https://example.com/acme/shop",
            "https://user:secret@example.com/acme/shop.git/?token=secret#secret",
            "git@example.com:acme/shop.git",
            "ssh://git@ssh.example.com:443/acme/shop.git",
            "git://example.com/acme/shop.git",
        ] {
            assert_eq!(prefix(remote).as_deref(), Some("https://example.com/acme/shop/commit/"), "{remote}");
        }
        assert_eq!(prefix("git@gitlab.example:a/b/c.git").as_deref(), Some("https://gitlab.example/a/b/c/-/commit/"));
    }

    #[test]
    fn a_remote_without_a_web_page_gives_no_links() {
        for remote in ["/srv/shop.git", "../a:b", r"C:\shop", "file:///srv/shop", "work:shop", "https://a.example/x)y"]
        {
            assert_eq!(prefix(remote), None, "{remote}");
        }
    }
}
