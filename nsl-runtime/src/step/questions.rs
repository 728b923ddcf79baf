//! Answers the questions of `await`.

use super::courier::{Courier, Item};
use crate::codec::{self, Bytes, Reader};
use crate::exec::{Asked, Environment, Lane, Raised};
use crate::id::Ref;
use crate::record::{Answer, Parcel, Question};
use crate::store::{Origin, Store};

/// Questions by target, caller and frame of asking.
pub(super) type Questions = Vec<((Ref, (Ref, u64)), Bytes)>;

/// Readers see the frame that has just run.
pub(super) fn answer(questions: Questions, courier: &mut Courier<'_>) {
    for ((target, (caller, asked)), question) in questions {
        let outcome = outcome(target, &codec::from_bytes(&question).unwrap_or_default(), courier.store);
        let answer = Item::Letter(Parcel::new(Answer { asked: asked as i64, outcome }));
        match courier.store.directory.find(target) {
            Some(_) => courier.send(target, caller, answer, Origin::Afar),
            None => courier.pronounce(target, caller, answer),
        }
    }
}

fn outcome(target: Ref, question: &Question, store: &Store) -> Bytes {
    let locate = |id| store.directory.hinted(id);
    let mut asked = Asked::new(Reader::new(&question.arguments, 0, &locate));
    let Some(handle) = store.directory.find_alive(target) else {
        return asked.finish(Err(Raised::MissingObject.into()));
    };
    let environment = Environment::for_query(store.frame, &store.rules, &store.directory);
    let ended = environment.with_context(&mut Lane::default(), |cx| {
        let target = store.directory.id(handle);
        cx.stand_in_for(target, store.header(handle).stream(target));
        store.globals.answer(&question.method, target, &mut asked, cx, cx.full_depth())
    });
    asked.finish(ended)
}
