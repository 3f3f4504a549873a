use proptest::prelude::*;
use sayso_core::routing::repo_key;

#[test]
fn the_ssh_and_https_forms_of_a_remote_agree() {
    for remote in [
        "git@example.com:Team/app.git",
        "git@Example.COM:/Team/app",
        "ssh://git@example.com/Team/app.git",
        "ssh://git@example.com:2222/Team/app.git/",
        "git+ssh://example.com/Team/app",
        "https://example.com/Team/app",
        "https://example.com:8443/Team/app.git",
        "https://someone:secret@example.com/Team/app.git?token=secret",
    ] {
        assert_eq!(repo_key(remote).as_deref(), Some("example.com/Team/app"), "{remote}");
    }
    for (ssh, https) in [
        ("ssh://git@ssh.github.com:443/a/b.git", "https://github.com/a/b"),
        ("git@ssh.dev.azure.com:v3/org/project/app", "https://org@dev.azure.com/org/project/_git/app"),
        ("ssh://git@[::1]:22/a/b", "https://[::1]/a/b"),
    ] {
        assert_eq!(repo_key(ssh).unwrap(), repo_key(https).unwrap());
    }
}

#[test]
fn a_local_path_or_a_doubtful_remote_has_no_key() {
    for remote in [
        "",
        "/srv/git/app.git",
        "../a@b:c",
        "file:///srv/git/app",
        r"C:\code\app",
        "example.com:team/app",
        "https://example.com/",
        "https://me:pass/word@example.com/app",
        "https://me@work:password@example.com/app",
        "me:password@example.com:team/app",
    ] {
        assert_eq!(repo_key(remote), None, "{remote}");
    }
}

proptest! {
    #![proptest_config(crate::table::seeded())]

    #[test]
    fn a_key_never_holds_a_credential(before in "[a-z0-9@:/?#%. ]{0,4}", after in "[a-z0-9@:/?#%. ]{0,4}") {
        for remote in [
            format!("https://{before}secret{after}@example.com/team/app"),
            format!("ssh://me:{before}secret{after}@example.com:22/team/app"),
            format!("{before}secret{after}@example.com:team/app"),
        ] {
            prop_assert!(repo_key(&remote).is_none_or(|key| !key.contains("secret")), "{remote}");
        }
    }
}
