//! NATS servers that know their users by keys.

use data_encoding::BASE64URL_NOPAD;
use nkeys::KeyPair;
use nsl_tests::{Run, Scratch};
use serde_json::{Value, json};

use crate::nats::Nats;
use crate::rig::{Rig, world};

fn issue(issuer: &KeyPair, subject: &KeyPair, mut rights: Value) -> String {
    rights["version"] = 2.into();
    let claims =
        json!({ "jti": "test", "iat": 1, "iss": issuer.public_key(), "sub": subject.public_key(), "nats": rights });
    let parts = [json!({ "typ": "JWT", "alg": "ed25519-nkey" }), claims];
    let signed = parts.map(|part| BASE64URL_NOPAD.encode(part.to_string().as_bytes())).join(".");
    format!("{signed}.{}", BASE64URL_NOPAD.encode(&issuer.sign(signed.as_bytes()).unwrap()))
}

/// The file of a user who may use only the subjects that the manual lists.
fn credentials(account: &KeyPair) -> String {
    let (user, subjects) = (KeyPair::new_user(), json!({ "allow": ["nsl.default.>", "_INBOX.>", "$JS.API.>"] }));
    let rights = json!({ "type": "user", "pub": subjects, "sub": subjects, "subs": -1, "data": -1, "payload": -1 });
    let block = |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n\n");
    block("NATS USER JWT", issue(account, &user, rights)) + &block("USER NKEY SEED", user.seed().unwrap())
}

#[test]
fn a_credentials_file_with_the_rights_that_the_manual_lists_runs_a_cluster() {
    let (operator, system, game) = (KeyPair::new_operator(), KeyPair::new_account(), KeyPair::new_account());
    let account = |account: &KeyPair, storage: i64| {
        let limits = json!({
            "subs": -1, "data": -1, "payload": -1, "conn": -1, "wildcards": true, "streams": storage, "disk_storage": storage,
        });
        format!(
            "{}: {:?}",
            account.public_key(),
            issue(&operator, account, json!({ "type": "account", "limits": limits }))
        )
    };
    let settings = format!(
        "operator: {:?}\nsystem_account: {}\nresolver: MEMORY\nresolver_preload {{ {}, {} }}",
        issue(&operator, &operator, json!({ "type": "operator" })),
        system.public_key(),
        account(&system, 0),
        account(&game, -1)
    );
    let mut rig = Rig::new(Nats::start(1, &settings), "--checkpoint-interval 1");
    rig.folder.write("own.creds", credentials(&game));
    rig.folder.write("stranger.creds", credentials(&KeyPair::new_account()));
    rig.login = "--nats-creds stranger.creds";
    rig.cluster("status").exits_with(2).stderr_has("authorization violation");

    rig.login = "--nats-creds own.creds";
    rig.start("a", "");
    rig.wait_until_whole();
    rig.start("b", "");
    rig.wait_until_whole();
    rig.cluster("drain a").success();
    rig.wait_for_trade(0);
    assert!(!rig.log().contains("NATS reported an error"), "{}", rig.log());
}

#[test]
fn a_seed_alone_logs_in() {
    let (folder, user) = (Scratch::new(), KeyPair::new_user());
    let nats = Nats::start(1, &format!("authorization {{ users: [{{ nkey: {} }}] }}", user.public_key()));
    folder.write("own", user.seed().unwrap() + "\n");
    folder.write("other", KeyPair::new_user().seed().unwrap());
    let status =
        |file| world(&folder, &format!("cluster status --cluster {} --nats-creds {file}", nats.urls(0))).finish();
    status("own").exits_with(2).stderr_has("this NATS has no world `default`");
    status("other").exits_with(2).stderr_has("authorization violation");
}
