//! What a recorder sends is not trusted: a frame's calls, dropped, repeated and given wild numbers, still make a preset.

use proptest::{collection::vec, prelude::*, sample::Index};
use vertexlab::{
    calls::{self, Message, Names, Tracker},
    preset,
};

use crate::support::for_all;

/// A call a line. `#` stands for so many bytes, `'` for a text, and commas make a list. Every result is 1.
const SCRIPT: &str = "glCreateShader 35633
glShaderSource 1 1 'void_main(){} 0
glCompileShader 1
glCreateProgram
glAttachShader 1 1
glTransformFeedbackVaryings 1 1 'moved 35980
link
glUseProgram 1
glUniformMatrix4fv 0 1 1 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1
glUniform1i 1 0
glUniformBlockBinding 1 0 0
glBindVertexArray 1
glBindBuffer 34962 1
glBufferData 34962 96 #96 35044
glBufferSubData 34962 8 16 #16
glVertexAttribPointer 0 3 5126 0 24 0
glVertexAttribPointer 1 4 5121 1 24 12
glEnableVertexAttribArray 0
glEnableVertexAttribArray 1
glVertexAttribDivisor 1 1
glBindBuffer 34963 2
glBufferData 34963 12 #12 35044
glBindBufferRange 35345 0 1 16 32
glBindBufferBase 35982 0 1
glCopyBufferSubData 34962 34963 0 0 12
glPixelStorei 3317 1
glPixelStorei 3314 4
glBindTexture 35866 2
glTexStorage3D 35866 2 32856 4 4 2
glTexSubImage3D 35866 1 0 0 1 2 2 1 6408 5121 #64
glBindTexture 3553 1
glTexImage2D 3553 0 6407 3 3 0 6407 5121 #64
glTexSubImage2D 3553 0 1 1 2 2 6407 5121 #64
glTexImage2D 3553 1 6407 1 1 0 6407 5121 #4
glTexParameteri 3553 10241 9729
glBindFramebuffer 36160 1
glFramebufferTexture2D 36160 36064 3553 1 0
glBindRenderbuffer 36161 1
glRenderbufferStorageMultisample 36161 0 35056 3 3
glFramebufferRenderbuffer 36160 36096 36161 1
glViewport 0 0 3 3
glScissor 0 0 2 2
glEnable 3089
glEnable 2929
glClear 16640
glClearBufferfv 6144 0 1,0,0,1
glBeginTransformFeedback 4
glDrawArraysInstanced 4 0 3 2
glEndTransformFeedback
glBindFramebuffer 36009 0
glBlitFramebuffer 0 0 3 3 0 0 8 8 16384 9728
glFramebufferTextureLayer 36008 36064 2 0 1
glDrawElementsBaseVertex 4 6 5123 0 0
glMultiDrawArrays 4 0,1 3,3 2
glDeleteBuffers 1 1
glDeleteTextures 1 1
glDrawElements 4 3 5123 2
frame";

const WILD: [f64; 14] = [
    0.0,
    1.0,
    -1.0,
    0.5,
    7.0,
    40.0,
    5000.0,
    65536.0,
    2147483647.0,
    4294967295.0,
    1e19,
    -1e19,
    f64::NAN,
    f64::INFINITY,
];

/// Postcard, as `calls::Message` has it.
#[derive(Default)]
struct Wire(Vec<u8>);

impl Wire {
    fn counts(&mut self, counts: &[usize]) -> &mut Self {
        for &count in counts {
            let mut rest = count;
            while rest >= 128 {
                self.0.push(rest as u8 | 128);
                rest >>= 7;
            }
            self.0.push(rest as u8);
        }
        self
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.counts(&[bytes.len()]).0.extend(bytes);
        self
    }

    fn float(&mut self, number: f64) -> &mut Self {
        self.0.extend(number.to_le_bytes());
        self
    }
}

fn message(words: &[String]) -> Message {
    let mut wire = Wire::default();
    match &*words[0] {
        "context" => _ = wire.counts(&[2, 1, words[1].parse().unwrap(), 8, 8, 0, 1, 1]),
        "frame" => _ = wire.counts(&[5, 1, 8, 8]).bytes(&[0; 256]).counts(&[0, 0]),
        "link" => {
            wire.counts(&[3, 1, 1, 0]);
            let variables: [&[(&str, u32)]; 4] = [
                &[("position", glow::FLOAT_VEC3), ("turn", glow::FLOAT_MAT2)],
                &[
                    ("model", glow::FLOAT_MAT4),
                    ("image", glow::SAMPLER_2D),
                    ("layers", glow::SAMPLER_2D_ARRAY),
                ],
                &[("Look", 0)],
                &[],
            ];
            for list in variables {
                wire.counts(&[list.len()]);
                for (location, (name, kind)) in list.iter().enumerate() {
                    wire.bytes(name.as_bytes()).counts(&[location, *kind as usize, 0]);
                }
            }
        }
        name => {
            wire.counts(&[0]).bytes(name.as_bytes()).counts(&[words.len() - 1]);
            for word in &words[1..] {
                match word.split_at(1) {
                    ("#", length) => wire.counts(&[3]).bytes(&vec![7; length.parse().unwrap()]).counts(&[0]),
                    ("'", text) => wire.counts(&[2]).bytes(text.as_bytes()),
                    _ if word.contains(',') => {
                        let list = wire.counts(&[1, word.split(',').count()]);
                        word.split(',').fold(list, |wire, number| wire.float(number.parse().unwrap()))
                    }
                    _ => wire.counts(&[0]).float(word.parse().unwrap()),
                };
            }
            wire.float(1.0).counts(&[0, 0, 1]);
        }
    }
    let framed = [&(wire.0.len() as u32).to_le_bytes()[..], &wire.0].concat();
    Message::read(&mut &framed[..], &mut Vec::new()).unwrap().unwrap()
}

fn script(api: usize) -> Vec<Vec<String>> {
    let text = format!("context {api}\n{SCRIPT}");
    text.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}

/// `None` where a limit ends the recording.
fn assembled(lines: &[Vec<String>]) -> Option<preset::Preset> {
    let mut tracker = Tracker::new(1);
    lines.iter().try_for_each(|words| tracker.take(message(words), 0)).ok()?;
    let (frame, names) = (tracker.frame(), Names::default());
    calls::mistakes(&frame, &names);
    frame.logged().for_each(|logged| _ = logged.call.spelt_arguments());
    Some(calls::assemble(&frame, &names).preset)
}

#[test]
fn the_script_as_it_stands_has_all_its_draws() {
    let draws = assembled(&script(0)).unwrap().draws;
    let counts: Vec<i64> =
        draws.iter().filter(|draw| draw.name.is_none()).filter_map(|draw| draw.count).collect();
    assert_eq!(counts, [3, 6, 3, 3, 3]);
}

#[test]
fn wild_calls_give_a_preset_that_can_be_read_again() {
    let changes = vec((any::<Index>(), any::<Index>(), 0..WILD.len() + 3), 1..12);
    for_all(1000, (0..5_usize, changes), |(api, changes)| {
        let mut lines = script(api);
        for (line, word, change) in changes {
            let at = 1 + line.index(lines.len() - 1);
            let words = lines[at].len();
            match WILD.get(change) {
                Some(number) if words > 1 => lines[at][1 + word.index(words - 1)] = number.to_string(),
                _ if change == WILD.len() => _ = lines.remove(at),
                _ => lines.insert(1 + word.index(lines.len() - 1), lines[at].clone()),
            }
        }
        if let Some(preset) = assembled(&lines) {
            preset::read(&preset::write(&preset)).unwrap();
        }
    });
}
