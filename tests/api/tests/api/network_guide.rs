//! The code that docs/networked-game.md shows.

use std::error::Error;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use nsl_api_tests::relay::{Dash, Dashed, Relay, Runner};
use nsl_host::{Client, Login, Logins, Server, Stage};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn play(address: &str) -> Result<()> {
    let mut client = Client::<Relay>::connect(address, Login::guest("ann"))?;
    client.submit(Dash { metres: 3, ..Default::default() })?;
    while client.stats().inputs_confirmed == 0 {
        client.update(Instant::now())?;
        for news in client.events::<Dashed>() {
            match news.stage {
                Stage::Predicted => println!("play the sound"),
                Stage::Confirmed => println!("add {} to the score", news.event.metres),
                Stage::Cancelled => println!("fade the sound out"),
            }
        }
        for runner in client.view().all::<Runner>() {
            let x = runner.lerp(|runner| runner.distance() as f32);
            println!("draw a runner at {x}");
        }
        sleep(Duration::from_millis(16));
    }
    Ok(())
}

#[test]
fn the_guide_s_client_plays_on_its_server() -> Result<()> {
    let seed = 7;
    let mut server = Server::builder(Relay::builder().seed(seed).start()?)
        .listen("127.0.0.1:0")
        .listen("quic://127.0.0.1:0")
        .authenticator(Logins::guests())
        .start()?;
    println!("at {:?}, with the fingerprint {:?}", server.addresses(), server.fingerprint());

    let address = server.addresses()[0].clone();
    let player = thread::spawn(move || play(&address));
    let is_open = || !player.is_finished();
    while is_open() {
        server.wait();
        let frame = server.step()?;
        frame.faults().for_each(|fault| eprintln!("{fault}"));
    }
    let snapshot = server.save()?;

    player.join().unwrap()?;
    assert!(Relay::builder().load(&snapshot)?.view().all::<Runner>().map(|runner| runner.distance()).eq([3]));
    Ok(())
}

#[test]
fn the_guide_shows_only_this_code() {
    let without_margins = |text: &str| String::from_iter(text.lines().flat_map(|line| [line.trim(), "\n"]));
    let own = without_margins(include_str!("network_guide.rs"));
    let blocks = include_str!("../../../../docs/networked-game.md").split("```").skip(1).step_by(2);
    let shown =
        blocks.filter_map(|block| block.strip_prefix("rust\n")).map(|code| own.contains(&without_margins(code)));
    assert_eq!(Vec::from_iter(shown), [true; 3]);
}
