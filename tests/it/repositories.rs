//! Repositories of every shape give the right result, or say why they cannot.

use serde_json::Value;

use crate::support::{HOT_FILE, HOT_LINE, Repo, Run, source};

fn changed(repo: Repo) -> Repo {
    repo.branch("topic").touch_hotspot().commit("Add a prefix");
    repo
}

#[track_caller]
fn assert_hotspot(review: &Value) {
    let finding = &review["findings"][0];
    assert_eq!((&finding["path"], &finding["start_line"]), (&HOT_FILE.into(), &HOT_LINE.into()), "{review}");
}

#[test]
fn the_default_branch_is_the_remotes() {
    let origin = Repo::with_hotspot();
    origin.git(&["branch", "--move", "stable"]);
    assert_hotspot(&changed(origin.clone_with(&[])).json(&["review"]));
}

#[test]
fn trunk_without_a_remote_and_a_detached_head_work() {
    let repo = Repo::with_hotspot();
    repo.git(&["branch", "--move", "trunk"]);
    let repo = changed(repo);
    repo.git(&["switch", "--quiet", "--detach"]);
    assert_hotspot(&repo.json(&["review"]));
    repo.git(&["branch", "--move", "trunk", "unusual"]);
    repo.run(&["review"]).fails(2, &["default branch", "--base"]);
}

#[test]
fn worktrees_subfolders_and_bare_clones_work() {
    let repo = changed(Repo::with_hotspot());
    repo.git(&["worktree", "add", "--quiet", "--detach", "linked"]);
    assert_hotspot(&repo.json(&["-C", "linked", "review"]));
    assert_hotspot(&repo.json(&["review", "-C", "src"]));
    assert_eq!(repo.json(&["-C", "src", "explain", "router.js:20"])["path"], HOT_FILE);
    assert_eq!(repo.json(&["-C", "test", "scan", "../src", "--by", "file"])["files"][0]["path"], HOT_FILE);
    let bare = repo.clone_with(&["--bare"]);
    assert_hotspot(&bare.json(&["review"]));
    bare.run(&["review", "--staged"]).fails(2, &["bare"]);
}

#[test]
fn sha256_works_loose_and_packed() {
    let repo = Repo::init(&["--object-format=sha256"]);
    repo.add_hotspot();
    let repo = changed(repo);
    let loose = repo.json(&["review"]);
    assert_hotspot(&loose);
    assert_eq!(loose["rev"].as_str().unwrap().len(), 64);
    for offsets in ["true", "false"] {
        repo.git(&["-c", &format!("repack.useDeltaBaseOffset={offsets}"), "repack", "-adfq"]);
        assert_eq!(repo.json(&["review"]), loose);
    }
}

#[test]
fn histories_with_nothing_to_go_by_get_a_plain_message() {
    Repo::empty_folder().run(&["scan"]).fails(3, &["git repository", "-C"]);
    let repo = Repo::new();
    for command in ["review", "scan", "fixes"] {
        repo.run(&[command]).fails(3, &["no commits"]);
    }
    repo.write("a.js", source("a", 9)).commit("Start");
    assert!(repo.run(&["review"]).ok().contains("Nothing to review"));
    assert!(repo.run(&["scan"]).stderr.contains("No fixes were found"));
    repo.set_line("a.js", 2, "more();").commit("Add more");
    assert!(repo.run(&["review", "--base", "HEAD~1"]).ok().contains("`linespots fixes`"));
    repo.run(&["review", "--base", "nowhere"]).fails(2, &["nowhere", "git fetch"]);
    repo.git(&["switch", "--quiet", "--orphan", "island"]);
    repo.commit("Start again");
    repo.run(&["review"]).fails(3, &["no history in common", "--base"]);
}

#[test]
fn a_reftable_works() {
    let repo = Repo::empty_folder();
    if Run::of(repo.command("git").args(["init", "--ref-format=reftable"])).code != 0 {
        eprintln!("skipped: this needs git 2.45");
        return;
    }
    repo.run(&["scan"]).fails(3, &["no commits"]);
    let origin = Repo::with_hotspot();
    origin.git(&["branch", "--move", "stable"]);
    let repo = changed(origin.clone_with(&["--ref-format=reftable"]));
    repo.git(&["worktree", "add", "--quiet", "--detach", "linked"]);
    for options in [&[][..], &["--base", "topic~1"], &["--worktree", "--base", "stable"], &["-C", "linked"]] {
        assert_hotspot(&repo.json(&[&["review"], options].concat()));
    }
    repo.run(&["review", "--base", "nowhere"]).fails(2, &["nowhere"]);
    repo.run(&["hook", "install"]).ok();
    assert!(repo.git(&["push", "--quiet", "origin", "topic"]).contains(HOT_FILE));
}

#[test]
fn a_corrupt_pack_never_looks_clean() {
    let repo = changed(Repo::with_hotspot());
    repo.git(&["repack", "-adq"]);
    let mut packs = std::fs::read_dir(repo.join(".git/objects/pack")).unwrap().map(|file| file.unwrap().path());
    let pack = packs.find(|path| path.extension().unwrap() == "pack").unwrap();
    let (intact, expected) = (std::fs::read(&pack).unwrap(), repo.run(&["review"]).ok());
    let mut failures = 0;
    for at in (12..intact.len() - 20).step_by(97) {
        let mut damaged = intact.clone();
        damaged[at..at + 4].iter_mut().for_each(|byte| *byte ^= 0x55);
        std::fs::remove_file(&pack).unwrap();
        std::fs::write(&pack, damaged).unwrap();
        let run = repo.run(&["review"]);
        if run.stdout != expected {
            failures += 1;
            run.fails(3, &["git fsck"]);
        }
    }
    assert!(failures > 10);
}

#[cfg(unix)]
#[test]
fn a_checkout_of_another_user_gives_the_same_result() {
    let repo = changed(Repo::with_hotspot());
    // Only root can give files away; for others this is the user's own checkout.
    Run::of(repo.command("chown").args(["-R", "54321", "."]));
    assert_hotspot(&repo.json(&["review"]));
}

#[cfg(unix)]
#[test]
fn another_users_checkout_is_fetched_for_only_in_the_jobs_workspace() {
    let clone = changed(Repo::with_hotspot());
    let (origin, clone) = (&clone, clone.clone_with(&["--depth=1"]));
    let is_foreign = Run::of(clone.command("chown").args(["-R", "54321", "."])).code == 0;
    let job = |workspace: &Repo| {
        let mut job = clone.linespots();
        job.args(["review", "--base", "HEAD~1", "--format", "json"]);
        Run::of(job.env("GITLAB_CI", "true").env("CI_PROJECT_DIR", workspace.path()))
    };
    assert_hotspot(&job(&clone).json());
    if is_foreign {
        job(origin).fails(3, &["safe.directory"]);
    }
}

#[test]
fn cores_and_git_settings_change_no_byte() {
    let repo = Repo::with_hotspot();
    repo.git(&["mv", HOT_FILE, "src/routes.js"]);
    repo.set_line("src/routes.js", 19, "moved();").commit("Rename");
    let outputs = |threads: &str| {
        [&["scan", "--format", "csv"][..], &["review", "--base", "HEAD~1", "--format", "json"]]
            .map(|args| Run::of(repo.linespots().args(args).env("RAYON_NUM_THREADS", threads)).ok())
    };
    let expected = outputs("1");
    repo.write(
        ".git/home/.gitconfig",
        "[diff]\nrenames = false\nalgorithm = myers\ncontext = 9\n[core]\nabbrev = 12\n",
    );
    repo.write(".git/info/attributes", "*.js linguist-generated -diff\n");
    assert_eq!(outputs("7"), expected);
}
