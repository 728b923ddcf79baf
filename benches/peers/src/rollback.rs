//! A twin under ggrs's sync test, which rolls back in every frame. The state is saved by cloning, with no checksum.

use std::marker::PhantomData;

use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};
use nsl_twins::Twin;
use nsl_twins::timing::{ROLLBACK_FRAMES, median, milliseconds};

use crate::Result;

struct Game<State>(PhantomData<State>);

impl<State: 'static> Config for Game<State> {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = State;
    type Address = u8;
}

fn obey<State: Twin + Clone + 'static>(state: &mut State, requests: Vec<GgrsRequest<Game<State>>>) {
    for request in requests {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, Some(state.clone()), None),
            GgrsRequest::LoadGameState { cell, .. } => *state = cell.load().expect("ggrs loads what it had saved"),
            GgrsRequest::AdvanceFrame { .. } => state.step(),
        }
    }
}

pub fn sync_test<State: Twin + Clone + 'static>(mut state: State, frames: u32) -> Result<()> {
    let mut session = SessionBuilder::<Game<State>>::new()
        .with_num_players(1)?
        .with_max_prediction_window(ROLLBACK_FRAMES + 1)
        .with_check_distance(ROLLBACK_FRAMES)
        .start_synctest_session()?;
    let mut times = Vec::new();
    for _ in 0..frames {
        session.add_local_input(0, 0)?;
        let mut rollback = session.advance_frame()?;
        // The last two requests save the present and run a new frame, which is no part of the rollback.
        let new_frame = rollback.split_off(rollback.len() - 2);
        if !rollback.is_empty() {
            times.push(milliseconds(|| obey(&mut state, rollback)));
        }
        obey(&mut state, new_frame);
    }
    if times.is_empty() {
        return Err(format!("the first rollback comes in frame {}, so --frames is too low", ROLLBACK_FRAMES + 2).into());
    }
    println!("{}", state.report());
    eprintln!(r#"{{"rollback_ms":{}}}"#, median(times));
    Ok(())
}
