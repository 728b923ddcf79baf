//! A game as it was written against this release. It panics if anything has changed for it.

use std::error::Error;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use keepsake::{Blessed, Gift, Keepsake, Pilgrim, Pray, Relic, Shrine, Visitor};
use nsl_host::{Client, Login, Logins, Server, Stage};
use nsl_runtime::{Limits, Map, Str};

mod rebuilt {
    nsl_runtime::include_world!("rebuilt");
}

type Outcome = Result<(), Box<dyn Error>>;

const SNAPSHOT: &[u8] = include_bytes!("../../pinned/world.nsls");

/// The crate of that release and the module of the present compiler run alike, and read each other's snapshots.
fn old_code_and_new_agree() -> Outcome {
    let (mut old, mut new) = (Keepsake::builder().load(SNAPSHOT)?, rebuilt::Rebuilt::builder().load(SNAPSHOT)?);
    for _ in 0..100 {
        assert!(old.step()?.lines().eq(new.step()?.lines()));
        assert_eq!(old.hash(), new.hash());
    }
    assert_eq!(Keepsake::builder().load(&new.save()?)?.hash(), old.hash());
    Ok(())
}

fn an_embedded_world_plays_and_rewinds() -> Outcome {
    let mut limits = Limits::default();
    limits.steps = 100_000;
    let builder = Keepsake::builder().seed(3).pilgrims(2).pace(0.5).motto("go").is_loud(false);
    let mut world = builder.limits(limits).threads(2).history(10).start()?;
    assert_eq!((world.view().all::<Pilgrim>().count(), world.view().constants().motto()), (2, "go"));
    world.start_recording()?;

    let shrine = world.view().all::<Shrine>().next().ok_or("no shrine")?.id();
    let notes = Map::from_iter([(Str::from("host"), [1, 2].into())]);
    world.send(shrine, Gift { relic: Relic { age: 5, ..Relic::default() }, notes, ..Gift::default() });
    let ann = world.join("ann");
    world.step()?;
    world.submit(&ann, Pray { times: 4, words: "please".into(), ..Pray::default() });
    let frame = world.step()?;
    assert_eq!(Vec::from_iter(frame.events::<Blessed>().map(|it| (it.who.clone(), it.times))), [(ann.clone(), 4)]);
    assert_eq!(frame.faults().count(), 0);

    let view = world.view().blended(0.5);
    let seen = view.get::<Shrine>(shrine).ok_or("the shrine has ended")?;
    assert_eq!((seen.gifts(), seen.gifts_above(2)?, seen.lerp(|it| it.pos()).to_f32()), (6, 4, [5.0, 5.0]));
    assert!(seen.gifts_above(7).is_err() && !view.sees(&ann, shrine));

    let hash = world.hash();
    (0..5).try_for_each(|_| world.step().map(drop))?;
    world.rewind(5)?;
    assert!(world.hash() == hash && world.recording().is_some());
    Ok(())
}

fn a_client_plays_on_a_server() -> Outcome {
    let world = Keepsake::builder().pilgrims(0).start()?;
    let mut server = Server::builder(world).listen("127.0.0.1:0").authenticator(Logins::guests()).start()?;
    let address = server.addresses()[0].to_string();
    let (open, is_open) = mpsc::channel::<()>();
    let serving = thread::spawn(move || {
        while is_open.try_recv() == Err(mpsc::TryRecvError::Empty) {
            server.wait();
            server.step().expect("the server runs");
        }
    });
    let mut client = Client::<Keepsake>::connect(&address, Login::guest("bob"))?;
    let (start, mut has_prayed) = (Instant::now(), false);
    while !client.events::<Blessed>().any(|news| news.stage == Stage::Confirmed && news.event.times == 2) {
        assert!(start.elapsed() < Duration::from_secs(90), "the prayer was never heard");
        client.update(Instant::now())?;
        if !has_prayed && client.view().all::<Visitor>().next().is_some() {
            client.submit(Pray { times: 2, ..Pray::default() })?;
            has_prayed = true;
        }
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(client.stats().desyncs, 0);
    drop(open);
    serving.join().map_err(|_| "the server panicked".into())
}

fn main() -> Outcome {
    old_code_and_new_agree()?;
    an_embedded_world_plays_and_rewinds()?;
    a_client_plays_on_a_server()?;
    println!("all is as it was");
    Ok(())
}
