//! All that passes between this program and JavaScript, apart from graphics. The other side is `site/host.js`.

use super::tasks;

/// As much as a thread has on a desktop.
const STACK_BYTES: usize = 2 << 20;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    pub(super) safe fn milliseconds() -> f64;
    /// Has the task's next step taken after a delay, in place of any that was planned.
    pub(super) safe fn schedule(task: u32, milliseconds: f64);
    /// Returns once the page has had a turn. Only a task that was told that it may can call it.
    pub(super) safe fn suspend();
    /// Must follow `suspend` at once. It gives the task its stack back.
    pub(super) safe fn resume();
    /// Takes three pairs of an address and a length. Gives the length of the answer, or -1 for none.
    fn request(parts: *const [[usize; 2]; 3]) -> isize;
    fn take_answer(into: *mut u8);
}

pub(crate) fn call(service: &str, text: &str, bytes: &[u8]) -> Option<Vec<u8>> {
    let parts =
        [service.as_bytes(), text.as_bytes(), bytes].map(|part| [part.as_ptr().expose_provenance(), part.len()]);
    // SAFETY: the page only reads the parts, and only during the call.
    let length = usize::try_from(unsafe { request(&raw const parts) }).ok()?;
    let mut answer = vec![0; length];
    // SAFETY: the page writes exactly as many bytes as it has just announced.
    unsafe { take_answer(answer.as_mut_ptr()) };
    Some(answer)
}

// SAFETY: no other symbol in the program has any of the three names below.
#[unsafe(no_mangle)]
extern "C" fn host_step(task: u32, can_suspend: bool) {
    tasks::step(task, can_suspend);
}

#[unsafe(no_mangle)]
extern "C" fn host_wake_all() {
    tasks::wake_all();
}

/// The top of a stack that lasts for good. A task that is set aside must not share one with what runs meanwhile.
#[unsafe(no_mangle)]
extern "C" fn host_new_stack() -> *mut u128 {
    vec![0u128; STACK_BYTES / size_of::<u128>()].leak().as_mut_ptr_range().end
}
