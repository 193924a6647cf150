//! Links to commits on a forge's web pages.

use url::Url;

use crate::types::ObjectId;

/// Public forges, and the part of an address between a repository and a commit's id.
const HOSTS: [(&str, &str); 7] = [
    ("github.com", "commit"),
    ("gitlab.com", "-/commit"),
    ("bitbucket.org", "commits"),
    ("codeberg.org", "commit"),
    ("gitea.com", "commit"),
    ("git.sr.ht", "commit"),
    ("dev.azure.com", "commit"),
];
/// The same for servers that are named after their software, as `gitlab.example.org` is.
const SOFTWARE: [(&str, &str); 4] =
    [("github", "commit"), ("gitlab", "-/commit"), ("gitea", "commit"), ("forgejo", "commit")];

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

    /// From the URL of a git remote; `None` unless its forge is known, since a guess would be a dead link.
    pub fn from_remote(url: &str) -> Option<Self> {
        let remote = if url.contains("://") {
            Url::parse(url).ok()?
        } else {
            let (host, path) = url.split_once(':').filter(|(host, _)| !host.contains('/'))?;
            Url::parse(&format!("ssh://{host}/{}", path.trim_start_matches('/'))).ok()?
        };
        let host = remote.host_str()?;
        let route = |table: &[(&str, &'static str)], name: &str| Some(table.iter().find(|it| it.0 == name)?.1);
        if matches!(remote.scheme(), "http" | "https") {
            return Self::new(&remote, route(&HOSTS, host).or(route(&SOFTWARE, host.split('.').next()?))?);
        }
        // Any other name may be an alias in the user's SSH settings. Azure's SSH paths are not its pages'.
        let host = host.strip_prefix("ssh.").or(host.strip_prefix("altssh.")).unwrap_or(host);
        let route = route(&HOSTS, host).filter(|_| host != "dev.azure.com")?;
        Self::new(&Url::parse(&format!("https://{host}{}", remote.path())).ok()?, route)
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
            "https://github.com/acme/shop",
            "https://user:secret@github.com/acme/shop.git/?token=secret#secret",
            "git@github.com:acme/shop.git",
            "ssh://git@ssh.github.com:443/acme/shop.git",
            "git://github.com/acme/shop.git",
        ] {
            assert_eq!(prefix(remote).as_deref(), Some("https://github.com/acme/shop/commit/"), "{remote}");
        }
        assert_eq!(
            prefix("https://gitlab.example/a/b/c.git").as_deref(),
            Some("https://gitlab.example/a/b/c/-/commit/")
        );
    }

    #[test]
    fn a_remote_without_a_web_page_gives_no_links() {
        for remote in [
            "/srv/shop.git",
            "../a:b",
            r"C:\shop",
            "file:///srv/shop",
            "work:shop",
            "https://github.com/x)y",
            "git@github.com-work:acme/shop.git",
            "git@gitlab.work:acme/shop.git",
            "git@ssh.dev.azure.com:v3/acme/shop/shop",
            "https://git.example.org/scm/acme/shop.git",
        ] {
            assert_eq!(prefix(remote), None, "{remote}");
        }
    }
}
