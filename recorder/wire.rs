//! Writing messages as postcard, each after its length. `src/calls/message.rs` says what they hold.

pub enum Message {
    Call,
    Stack,
    Context,
    Linked,
    Memory,
    Frame,
}

pub enum Argument {
    Number,
    Numbers,
    Text,
    Bytes,
    TooLarge,
}

#[derive(Default)]
pub struct Wire(pub Vec<u8>);

impl Wire {
    pub fn message(&mut self, kind: Message, content: impl FnOnce(&mut Self)) {
        let start = self.0.len();
        self.0.extend([0, 0, 0, 0, kind as u8]);
        content(self);
        let length = (self.0.len() - start - 4) as u32;
        self.0[start..start + 4].copy_from_slice(&length.to_le_bytes());
    }

    pub fn argument(&mut self, kind: Argument) -> &mut Self {
        self.count(kind as usize)
    }

    /// Any unsigned number, a variant, or the length of a list.
    pub fn count(&mut self, mut number: usize) -> &mut Self {
        while number >= 128 {
            self.0.push(number as u8 | 128);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    pub fn flag(&mut self, flag: bool) -> &mut Self {
        self.count(flag.into())
    }

    pub fn float(&mut self, number: f64) -> &mut Self {
        self.0.extend_from_slice(&number.to_le_bytes());
        self
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.count(bytes.len()).0.extend_from_slice(bytes);
        self
    }

    pub fn text(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes(String::from_utf8_lossy(bytes).as_bytes())
    }
}
