//! The tasks that have not ended, and when each takes its next step.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;

use super::{foreign, now, turns};
use crate::Next;

type Step = Box<dyn FnMut() -> Next>;

enum State {
    Waiting(Step),
    Stepping { is_woken: bool },
}

thread_local! {
    static TASKS: RefCell<BTreeMap<u32, State>> = const { RefCell::new(BTreeMap::new()) };
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
}

#[derive(Clone, Debug)]
pub(crate) struct Waker(u32);

impl Default for Waker {
    fn default() -> Self {
        LAST_ID.set(LAST_ID.get() + 1);
        Self(LAST_ID.get())
    }
}

impl Waker {
    pub(crate) fn wake(&self) {
        TASKS.with_borrow_mut(|tasks| tasks.get_mut(&self.0).into_iter().for_each(|state| wake(self.0, state)));
    }
}

pub(super) fn wake_all() {
    TASKS.with_borrow_mut(|tasks| tasks.iter_mut().for_each(|(&id, state)| wake(id, state)));
}

fn wake(id: u32, state: &mut State) {
    match state {
        State::Waiting(_) => foreign::schedule(id, 0.0),
        State::Stepping { is_woken } => *is_woken = true,
    }
}

#[derive(Debug)]
pub(crate) struct Task(u32);

impl Task {
    pub(crate) fn repeat<S: FnMut() -> Next + 'static>(
        _name: &str,
        Waker(id): Waker,
        start: impl FnOnce() -> S + 'static,
    ) -> io::Result<Self> {
        let mut started = std::cell::LazyCell::new(start);
        let step = Box::new(move || (*started)());
        TASKS.with_borrow_mut(|tasks| tasks.insert(id, State::Waiting(step)));
        foreign::schedule(id, 0.0);
        Ok(Self(id))
    }

    pub(crate) fn is_finished(&self) -> bool {
        TASKS.with_borrow(|tasks| !tasks.contains_key(&self.0))
    }

    pub(crate) fn join(self) {
        // Where nothing can be set aside, a task that has not ended has not begun its step either.
        take_step(self.0);
        while !self.is_finished() && turns::suspend() {}
    }
}

pub(super) fn step(id: u32, can_suspend: bool) {
    turns::take(can_suspend, || take_step(id));
}

fn take_step(id: u32) {
    let waiting = TASKS.with_borrow_mut(|tasks| {
        let state = tasks.get_mut(&id).filter(|state| matches!(state, State::Waiting(_)))?;
        Some(std::mem::replace(state, State::Stepping { is_woken: false }))
    });
    let Some(State::Waiting(mut step)) = waiting else { return };
    let next = step();
    let is_woken = matches!(TASKS.with_borrow_mut(|tasks| tasks.remove(&id)), Some(State::Stepping { is_woken: true }));
    match next {
        Next::Done => return,
        _ if is_woken => foreign::schedule(id, 0.0),
        Next::At(time) => foreign::schedule(id, time.saturating_sub(now()).as_secs_f64() * 1e3),
        Next::WhenWoken => {}
    }
    TASKS.with_borrow_mut(|tasks| tasks.insert(id, State::Waiting(step)));
}
