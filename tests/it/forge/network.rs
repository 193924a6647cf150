//! Where the token goes: redirects, links, proxies and private certificate authorities. All hosts are our own.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair};
use serde_json::json;

use super::server::{Response, Server};
use super::state::Fault;
use super::world::*;
use crate::support::Run;

const CART: &str = FILES[0];

fn other_host() -> Server {
    Server::start(None, |_| Some(Response::new(200, json!([]))))
}

#[test]
fn a_redirect_is_not_followed() {
    for service in BOTH {
        let (world, other) = (World::new(service, undoing(&[CART])), other_host());
        for status in [302, 307] {
            let redirect = Response::error(status, "Moved").with("location", other.origin());
            world.state().faults.push(("GET", Fault::Answer(redirect)));
            let run = world.post(&[]);
            assert!(run.code == 3 && run.stderr.contains(&format!("answered {status}")), "{run:?}");
        }
        assert!(other.take_requests().is_empty());
    }
}

#[test]
fn the_next_page_comes_from_our_host_whatever_the_link_says() {
    for service in BOTH {
        let (world, other) = (World::new(service, undoing(&[CART])), other_host());
        for number in 0..120 {
            world.repo.write(format!("docs/{number}.md"), "");
        }
        world.repo.commit("Add pages");
        world.state().link_origin = Some(other.origin());
        world.post(&[]).ok();
        assert_eq!((world.places(), other.take_requests().len()), (vec!["src/cart.js:20".to_owned()], 0));
    }
}

#[test]
fn the_proxy_variables_are_heeded() {
    for service in BOTH {
        // The fake forge plays the proxy, so the server named as the API must hear nothing.
        let (world, named) = (World::new(service, undoing(&[CART])), other_host());
        let mut job = world.job();
        job.env(world.variables().1, world.api(&named.origin())).env("HTTP_PROXY", world.server.origin());
        Run::of(job.arg("--post")).ok();
        assert_eq!((world.threads().len(), named.take_requests().len()), (1, 0));
    }
}

/// A new authority's certificate, and a server's settings with a certificate from it.
fn private_authority() -> (String, Arc<rustls::ServerConfig>) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "Test authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let (mut server, key) = (CertificateParams::new(["127.0.0.1".to_owned()]).unwrap(), KeyPair::generate().unwrap());
    server.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    let chain = vec![server.signed_by(&key, &authority).unwrap().into()];
    #[allow(deprecated, reason = "ring is the only provider built")]
    let settings = rustls::ServerConfig::builder().with_no_client_auth();
    (authority.pem(), Arc::new(settings.with_single_cert(chain, key.serialize_der().try_into().unwrap()).unwrap()))
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "other systems' verifiers refuse the long life of the test certificate")]
fn a_private_authority_is_trusted_only_when_named() {
    for (service, variable) in [(GitHub, "NODE_EXTRA_CA_CERTS"), (GitLab, "CI_SERVER_TLS_CA_FILE")] {
        let (authority, tls) = private_authority();
        let world = World::with_tls(service, undoing(&[CART]), Some(tls));
        let run = world.post(&[]);
        assert!(run.code == 3 && run.stderr.contains("certificate") && run.stderr.contains(variable), "{run:?}");
        assert!(world.server.take_requests().is_empty());

        world.repo.write(".git/authority.pem", authority);
        Run::of(world.job().arg("--post").env(variable, world.repo.join(".git/authority.pem"))).ok();
        assert_eq!(world.places(), ["src/cart.js:20"]);
    }
}
