//! The connection to Vertexlab, and what is sent when.

use std::{
    cell::Cell,
    collections::HashMap,
    env,
    io::{Read, Write},
    net::TcpStream,
    process,
    sync::{LazyLock, Mutex},
    time::{Duration, Instant},
};

use crate::{
    arguments::Arguments,
    context::{self, Context},
    hooks::Function,
    memory::Memory,
    reflection,
    stack::Stack,
    wire::{Message, Wire},
};

/// The first frames have the set-up, so their calls always get their lines.
const FIRST_FRAMES: usize = 3;
/// So many calls are sent one by one, so that a crash while starting loses none.
const FIRST_CALLS: usize = 2000;
/// After this, a swap is a frame even though nothing has been drawn.
const PATIENCE_FOR_A_DRAW: Duration = Duration::from_secs(3);
/// The pictures that are sent before the first frame.
const MOST_EARLY_PICTURES: usize = 6;
const MOST_STACKS: usize = 50_000;
const BUFFER_BYTES: usize = 64 << 10;

/// How a frame comes to its end.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Swapped,
    /// A window with one buffer.
    Flushed,
    /// The program reads its picture itself.
    Read,
}

struct Recorder {
    stream: TcpStream,
    /// A forked child has a copy of all this, and must keep quiet.
    process: u32,
    wire: Wire,
    started: Instant,
    calls: usize,
    /// The frames that have ended, from the first with a draw.
    frames: usize,
    /// The frame that Vertexlab waits for. Up to it, each has a picture, since it may be the last.
    wanted: usize,
    early_pictures: usize,
    has_drawn: bool,
    is_frame_empty: bool,
    context: Option<usize>,
    stacks: HashMap<Stack, usize>,
    memory: Memory,
}

static RECORDER: LazyLock<Mutex<Option<Recorder>>> = LazyLock::new(|| Mutex::new(Recorder::connect()));

thread_local! {
    /// A driver may call OpenGL itself, and so may the program's debug callback.
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// Does nothing once `work` has failed, as it does in a forked child.
fn with<T>(work: impl FnOnce(&mut Recorder) -> Option<T>) -> Option<T> {
    let mut recorder = RECORDER.lock().ok()?;
    let result = work(recorder.as_mut()?);
    recorder.take_if(|_| result.is_none());
    result
}

/// Makes the real call, and records it.
#[inline(never)]
pub unsafe fn intercept(function: &'static Function, values: &[f64], real: &dyn Fn() -> f64) -> f64 {
    let Some(wants_lines) = (!IS_INSIDE.get()).then(|| with(|it| Some(it.wants_lines()))).flatten() else {
        return real();
    };
    IS_INSIDE.set(true);
    // Python's stack needs its lock, so it is not taken under ours.
    let (call, stack) = (Arguments { function, values }, wants_lines.then(Stack::take));
    // An error from a function without a hook is not this call's.
    context::error();
    let stack = with(|recorder| recorder.begin(call, stack));
    let result = real();
    match function.name {
        "glBegin" => context::set_in_begin(true),
        "glEnd" => context::set_in_begin(false),
        _ => {}
    }
    let error = context::error();
    with(|recorder| recorder.end(call, (result, error), stack?));
    IS_INSIDE.set(false);
    result
}

/// Ends a frame, and then swaps.
pub unsafe fn swap<T>(real: impl FnOnce() -> T) -> T {
    let was_inside = IS_INSIDE.replace(true);
    if !was_inside && context::current().handle != 0 {
        context::error();
        with(|recorder| recorder.end_frame(Ending::Swapped, context::current().surface.size()));
    }
    let result = real();
    IS_INSIDE.set(was_inside);
    result
}

unsafe extern "C" {
    fn atexit(function: extern "C" fn()) -> i32;
    safe fn _exit(code: i32) -> !;
    fn fflush(stream: usize) -> i32;
}

extern "C" fn flush_at_exit() {
    if let Ok(Some(recorder)) = RECORDER.try_lock().as_deref_mut() {
        recorder.flush();
    }
}

fn is_draw(name: &str) -> bool {
    let starts = ["glDrawArrays", "glDrawElements", "glDrawRange", "glMultiDraw", "glDispatch", "glCallList"];
    starts.iter().any(|start| name.starts_with(start)) || name == "glEnd"
}

impl Recorder {
    /// The variable holds an address, a key and a frame's number.
    fn connect() -> Option<Self> {
        let setting = env::var("VERTEXLAB_RECORDER").ok()?;
        let [address, key, wanted] = setting.split(' ').collect::<Vec<_>>()[..] else { return None };
        let mut stream = TcpStream::connect(address).ok()?;
        stream.set_nodelay(true).and_then(|()| stream.write_all(key.as_bytes())).ok()?;
        // SAFETY: the library is never unloaded.
        unsafe { atexit(flush_at_exit) };
        Some(Self {
            stream,
            process: process::id(),
            wire: Wire::default(),
            started: Instant::now(),
            calls: 0,
            frames: 0,
            wanted: wanted.parse().ok()?,
            early_pictures: 0,
            has_drawn: false,
            is_frame_empty: true,
            context: None,
            stacks: HashMap::new(),
            memory: Memory::default(),
        })
    }

    fn wants_lines(&self) -> bool {
        self.frames < FIRST_FRAMES || self.frames + 1 == self.wanted
    }

    fn flush(&mut self) -> Option<()> {
        (self.process == process::id()).then_some(())?;
        if self.stream.write_all(&self.wire.0).is_err() {
            // Vertexlab has been killed, and could not end the program itself.
            _exit(1);
        }
        self.wire.0.clear();
        self.wire.0.shrink_to(16 * BUFFER_BYTES);
        Some(())
    }

    /// Gives the number of the call's stack, or 0.
    unsafe fn begin(&mut self, call: Arguments<'_>, stack: Option<Stack>) -> Option<usize> {
        self.follow_context(context::current());
        let stack = stack.map_or(0, |stack| self.number_of(stack));
        if call.function.name.starts_with("glUnmap") {
            self.memory.unmap(&mut self.wire, call);
            context::forget_error();
        }
        // These are the calls that a wrong pointer or size crashes in.
        let may_crash = is_draw(call.function.name) || call.get(&["data", "pixels"]).is_some();
        if may_crash && self.frames == 0 && self.calls < FIRST_CALLS {
            self.write_call(call, None, stack);
            self.flush()?;
        }
        Some(stack)
    }

    unsafe fn end(&mut self, call: Arguments<'_>, (result, error): (f64, u32), stack: usize) -> Option<()> {
        let (name, context) = (call.function.name, context::current());
        let has_run = error == 0 && context.handle != 0 && !context.is_in_begin;
        self.has_drawn |= is_draw(name);
        if has_run && (is_draw(name) || name.starts_with("glCopy") || name.contains("Image")) {
            self.memory.write_sources(&mut self.wire, call);
        }
        self.write_call(call, Some((result, error)), stack);
        if has_run {
            self.memory.follow(call, result);
            match name {
                "glLinkProgram" => reflection::write(&mut self.wire, call.values[0] as u32),
                "glFlush" | "glFinish" if self.has_drawn && context.is_single_buffered() => {
                    self.end_frame(Ending::Flushed, context.surface.size())?;
                }
                // A few pixels are read for picking.
                "glReadPixels"
                    if self.has_drawn
                        && self.frames == 0
                        && call.values[2..4].iter().all(|&side| side >= 8.0) =>
                {
                    let [x, y, width, height] = [0, 1, 2, 3].map(|nth| call.values[nth] as usize);
                    self.end_frame(Ending::Read, [x + width, y + height])?;
                }
                _ => {}
            }
        }
        self.calls += 1;
        // A frame's first call tells Vertexlab that the program is not at rest.
        let is_first = !matches!(name, "glFlush" | "glFinish") && std::mem::take(&mut self.is_frame_empty);
        match is_first || (self.frames == 0 && self.calls < FIRST_CALLS) || self.wire.0.len() > BUFFER_BYTES {
            true => self.flush(),
            false => Some(()),
        }
    }

    /// `outcome` is the result and the error, once the call has returned.
    unsafe fn write_call(&mut self, call: Arguments<'_>, outcome: Option<(f64, u32)>, stack: usize) {
        let (result, error) = outcome.unwrap_or_default();
        let has_run = outcome.is_some() && error == 0 && context::current().handle != 0;
        self.wire.message(Message::Call, |wire| {
            call.write(wire.bytes(call.function.name.as_bytes()), has_run);
            wire.float(result).count(error as usize).count(stack).flag(outcome.is_some());
        });
    }

    unsafe fn follow_context(&mut self, context: Context) {
        if self.context.replace(context.handle) != Some(context.handle) {
            context.write(&mut self.wire);
            context::forget_error();
        }
    }

    /// Stacks are numbered from 1, as they are sent.
    unsafe fn number_of(&mut self, stack: Stack) -> usize {
        match (self.stacks.get(&stack), self.stacks.len() + 1) {
            (Some(&known), _) => known,
            (None, MOST_STACKS..) => 0,
            (None, next) => {
                stack.write(&mut self.wire);
                self.stacks.insert(stack, next);
                next
            }
        }
    }

    unsafe fn end_frame(&mut self, ending: Ending, size: [usize; 2]) -> Option<()> {
        let context = context::current();
        self.follow_context(context);
        // Toolkits swap a few times by themselves.
        let counts =
            ending != Ending::Read && (self.has_drawn || self.started.elapsed() > PATIENCE_FOR_A_DRAW);
        *(if counts { &mut self.frames } else { &mut self.early_pictures }) += 1;
        let pixels = match ending {
            _ if self.frames > self.wanted || (!counts && self.early_pictures > MOST_EARLY_PICTURES) => {
                Vec::new()
            }
            Ending::Read => context.read(size),
            _ => context.read_window(size),
        };
        context::forget_error();
        self.wire.message(Message::Frame, |wire| {
            wire.count(self.frames).count(size[0]).count(size[1]).bytes(&pixels);
            wire.flag(ending == Ending::Read).flag(ending == Ending::Flushed);
        });
        self.is_frame_empty = true;
        if !pixels.is_empty() {
            // The program may be ended now, and what it has printed would be lost.
            fflush(0);
        }
        self.flush()?;
        // Any byte from Vertexlab asks for another frame.
        self.stream.set_nonblocking(true).ok()?;
        if self.stream.read(&mut [0; 16]).is_ok() {
            self.wanted = self.frames + 1;
        }
        self.stream.set_nonblocking(false).ok()
    }
}
