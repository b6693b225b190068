//! What an X server can tell us and miniquad does not pass on. Other systems have no [`Display`].

pub(super) use self::native::Display;

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod native {
    use std::ffi::{c_int, c_long, c_void};
    use std::ptr::NonNull;

    use libloading::Library;

    /// Xlib's `XEvent` is a union padded to this size.
    type Event = [c_long; 24];

    /// The type of raw pointer motion, which comes from anywhere on the screen and which we never use.
    const GENERIC_EVENT: c_int = 35;

    /// miniquad's connection to the X server, which it does not expose but GLX knows.
    pub(crate) struct Display {
        connection: NonNull<c_void>,
        pending: unsafe extern "C" fn(*mut c_void) -> c_int,
        take_typed_event: unsafe extern "C" fn(*mut c_void, c_int, *mut Event) -> c_int,
        screen_size: [u32; 2],
        _xlib: Library,
    }

    impl Display {
        pub(crate) fn current() -> Option<Self> {
            // SAFETY: miniquad loads these same libraries, and the signatures are those of glx.h and
            // Xlib.h. The functions that we keep stay valid because `_xlib` keeps their library loaded.
            unsafe {
                let (gl, xlib) = (Library::new("libGL.so.1").ok()?, Library::new("libX11.so.6").ok()?);
                let current = gl.get::<unsafe extern "C" fn() -> *mut c_void>("glXGetCurrentDisplay").ok()?;
                let connection = NonNull::new(current())?;
                let side = |name: &str| {
                    let side = xlib.get::<unsafe extern "C" fn(*mut c_void, c_int) -> c_int>(name).ok()?;
                    u32::try_from(side(connection.as_ptr(), 0)).ok()
                };
                Some(Self {
                    connection,
                    screen_size: [side("XDisplayWidth")?, side("XDisplayHeight")?],
                    pending: *xlib.get("XPending").ok()?,
                    take_typed_event: *xlib.get("XCheckTypedEvent").ok()?,
                    _xlib: xlib,
                })
            }
        }

        pub(crate) const fn screen_size(&self) -> [u32; 2] {
            self.screen_size
        }

        pub(crate) fn has_input(&self) -> bool {
            let mut event = Event::default();
            // SAFETY: the connection is open for as long as frames are drawn, and this type cannot
            // leave the thread that draws them. `event` has the size and alignment of an `XEvent`.
            unsafe {
                while (self.take_typed_event)(self.connection.as_ptr(), GENERIC_EVENT, &raw mut event) != 0 {}
                (self.pending)(self.connection.as_ptr()) > 0
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod native {
    pub(crate) enum Display {}

    impl Display {
        pub(crate) fn current() -> Option<Self> {
            None
        }

        pub(crate) fn has_input(&self) -> bool {
            match *self {}
        }
    }
}
