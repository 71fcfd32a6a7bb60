//! Where a call was made from: lines in Python and Java, and addresses in any other language.

use std::{ffi::CStr, mem::transmute_copy, sync::OnceLock};

use crate::{
    system,
    wire::{Message, Wire},
};

const MOST_FRAMES: usize = 24;

/// The innermost frame comes first.
#[derive(PartialEq, Eq, Hash)]
pub enum Stack {
    Lines(Vec<(Vec<u8>, usize)>),
    Addresses(Vec<usize>),
}

impl Stack {
    pub fn take() -> Self {
        // SAFETY: each language's interface is used as its manual says.
        unsafe {
            python()
                .or_else(|| java())
                .map_or_else(|| Self::Addresses(system::backtrace(MOST_FRAMES)), Self::Lines)
        }
    }

    pub unsafe fn write(&self, wire: &mut Wire) {
        let (variant, frames) = match self {
            Self::Lines(lines) => (0, lines.clone()),
            Self::Addresses(all) => {
                (1, all.iter().filter_map(|&address| system::module_of(address)).collect())
            }
        };
        wire.message(Message::Stack, |wire| {
            wire.count(frames.len());
            frames.iter().for_each(|(file, place)| _ = wire.count(variant).text(file).count(*place));
        });
    }
}

/// Calls a C function whose arguments and result are all pointers or integers.
unsafe fn call<const N: usize>(function: usize, given: [usize; N]) -> usize {
    let [a, b, c, d] = std::array::from_fn(|nth| given.get(nth).copied().unwrap_or(0));
    transmute_copy::<_, unsafe extern "C" fn(usize, usize, usize, usize) -> usize>(&function)(a, b, c, d)
}

fn text(text: &CStr) -> usize {
    text.as_ptr() as usize
}

unsafe fn python() -> Option<Vec<(Vec<u8>, usize)>> {
    const NAMES: [&CStr; 11] = [
        c"Py_IsInitialized",
        c"PyGILState_GetThisThreadState",
        c"PyGILState_Ensure",
        c"PyGILState_Release",
        c"PyEval_GetFrame",
        c"PyFrame_GetBack",
        c"PyFrame_GetCode",
        c"PyFrame_GetLineNumber",
        c"PyObject_GetAttrString",
        c"PyUnicode_AsUTF8",
        c"Py_DecRef",
    ];
    static FUNCTIONS: OnceLock<[usize; 11]> = OnceLock::new();
    let functions = *FUNCTIONS.get_or_init(|| NAMES.map(|name| system::in_any_module(name)));
    let [is_running, thread, lock, unlock, top, back, code_of, line_of, attribute, utf8, release] = functions;
    (!functions.contains(&0) && call(is_running, []) as i32 != 0 && call(thread, []) != 0).then_some(())?;
    let (state, mut lines) = (call(lock, []), Vec::new());
    // The top frame is only borrowed.
    let (mut frame, mut owned) = (call(top, []), Vec::new());
    while frame != 0 && lines.len() < MOST_FRAMES {
        let code = call(code_of, [frame]);
        let file = call(attribute, [code, text(c"co_filename")]);
        let name = if file == 0 { 0 } else { call(utf8, [file]) };
        if name != 0 {
            lines.push((
                CStr::from_ptr(name as _).to_bytes().to_vec(),
                call(line_of, [frame]) as u32 as usize,
            ));
        }
        frame = call(back, [frame]);
        owned.extend([file, code, frame]);
    }
    owned.into_iter().for_each(|object| _ = call(release, [object]));
    call(unlock, [state]);
    Some(lines)
}

/// A file is named by its package, as in `demo/Main.java`.
unsafe fn java() -> Option<Vec<(Vec<u8>, usize)>> {
    // Places in JNI's tables of functions.
    const GET_ENV: usize = 6;
    const FIND_CLASS: usize = 6;
    const PUSH_LOCAL_FRAME: usize = 19;
    const POP_LOCAL_FRAME: usize = 20;
    const NEW_OBJECT: usize = 30;
    const GET_METHOD: usize = 33;
    const CALL_OBJECT_METHOD: usize = 36;
    const GET_CHARS: usize = 169;
    const RELEASE_CHARS: usize = 170;
    const ARRAY_LENGTH: usize = 171;
    const ARRAY_ELEMENT: usize = 173;
    static MACHINE: OnceLock<usize> = OnceLock::new();
    let machine = *MACHINE.get_or_init(|| {
        let (list, mut machine, mut count) = (system::in_any_module(c"JNI_GetCreatedJavaVMs"), 0, 0_usize);
        if list != 0 {
            call(list, [&raw mut machine as usize, 1, &raw mut count as usize]);
        }
        machine
    });
    let entry = |table: usize, place: usize| *(*(table as *const *const usize)).add(place);
    let mut env = 0_usize;
    (machine != 0).then(|| call(entry(machine, GET_ENV), [machine, &raw mut env as usize, 0x1_0006]));
    (env != 0).then_some(())?;
    let jni = |place, [a, b, c]: [usize; 3]| call(entry(env, place), [env, a, b, c]);
    jni(PUSH_LOCAL_FRAME, [8 + 2 * MOST_FRAMES, 0, 0]);
    let class = jni(FIND_CLASS, [text(c"java/lang/Throwable"), 0, 0]);
    let method = |class, name, signature| jni(GET_METHOD, [class, text(name), text(signature)]);
    let throwable = jni(NEW_OBJECT, [class, method(class, c"<init>", c"()V"), 0]);
    let trace = method(class, c"getStackTrace", c"()[Ljava/lang/StackTraceElement;");
    let trace = jni(CALL_OBJECT_METHOD, [throwable, trace, 0]);
    let object = jni(FIND_CLASS, [text(c"java/lang/Object"), 0, 0]);
    let to_string = method(object, c"toString", c"()Ljava/lang/String;");
    let line = |nth| {
        let string = jni(CALL_OBJECT_METHOD, [jni(ARRAY_ELEMENT, [trace, nth, 0]), to_string, 0]);
        let chars = jni(GET_CHARS, [string, 0, 0]);
        let words = CStr::from_ptr(chars as _).to_string_lossy().into_owned();
        jni(RELEASE_CHARS, [string, chars, 0]);
        // `demo.Main.draw(Main.java:23)`
        let (method, place) = words.trim_end_matches(')').split_once('(')?;
        let (file, line) = place.split_once(':')?;
        let package = method.rsplit('/').next()?.rsplitn(3, '.').nth(2).map(|it| it.replace('.', "/") + "/");
        Some(((package.unwrap_or_default() + file).into_bytes(), line.parse().ok()?))
    };
    let lines =
        (0..MOST_FRAMES.min(jni(ARRAY_LENGTH, [trace, 0, 0]) as u32 as usize)).filter_map(line).collect();
    jni(POP_LOCAL_FRAME, [0; 3]);
    Some(lines)
}
