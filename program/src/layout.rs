//! Walks the frame of a class file before the parser reads it.
//!
//! The parser recurses into attributes without a bound, and loses one fact about handlers.

use crate::pool::Parsed;

const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];
/// Annotations nest by three bytes a level, and the parser's stack has to hold them all.
const MAX_ANNOTATION_BYTES: usize = 64 << 10;

/// The handlers whose range reaches the end of the code: positions of the method and the handler.
pub type OpenHandlers = Vec<(usize, usize)>;

pub fn check(bytes: &[u8]) -> Parsed<OpenHandlers> {
    let mut file = Reader(bytes);
    if !bytes.starts_with(&MAGIC) {
        return Err("it does not start as one does".into());
    }
    file.take(8)?;
    let (texts, mut open) = (file.pool()?, Vec::new());
    file.take(6)?;
    let interfaces = file.number(2)?;
    file.take(2 * interfaces)?;
    for _fields_then_methods in 0..2 {
        for member in 0..file.number(2)? {
            file.take(6)?;
            let handlers = file.attributes(&texts, true)?;
            open.extend(handlers.into_iter().map(|handler| (member, handler)));
        }
    }
    file.attributes(&texts, true)?;
    Ok(open)
}

/// The name that a class file gives itself, whatever its version and the state of its members.
pub fn declared_name(bytes: &[u8]) -> Option<&str> {
    let mut file = Reader(bytes.strip_prefix(&MAGIC)?);
    file.take(4).ok()?;
    let constants = file.pool().ok()?;
    file.take(2).ok()?;
    let mut class = Reader(constants.get(file.number(2).ok()?)?);
    str::from_utf8(constants.get(class.number(2).ok()?)?).ok()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Parsed<&'a [u8]> {
        Ok(self.0.split_off(..count).ok_or("it is cut short")?)
    }

    fn number(&mut self, width: usize) -> Parsed<usize> {
        let bytes = self.take(width)?.iter();
        Ok(bytes.fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The bytes of each text and each class, and nothing for the other constants.
    fn pool(&mut self) -> Parsed<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        let mut texts: Vec<&[u8]> = Vec::with_capacity(count + 1);
        texts.push(&[]);
        while texts.len() < count {
            let tag = self.number(1)?;
            let size = match tag {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | 9..=12 | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return Err(format!("constant {} is of no known kind", texts.len())),
            };
            let body = self.take(size)?;
            texts.push(if matches!(tag, 1 | 7) { body } else { &[] });
            if matches!(tag, 5 | 6) {
                texts.push(&[]);
            }
        }
        Ok(texts)
    }

    /// Returns the open handlers of the code among them.
    fn attributes(&mut self, texts: &[&[u8]], is_outermost: bool) -> Parsed<Vec<usize>> {
        let mut open = Vec::new();
        for _ in 0..self.number(2)? {
            let name = texts.get(self.number(2)?).copied().unwrap_or_default();
            let length = self.number(4)?;
            let mut body = Reader(self.take(length)?);
            match name {
                b"Code" | b"Record" if !is_outermost => {
                    return Err("its attributes nest too deeply".into());
                }
                b"Code" => {
                    body.take(4)?;
                    let length = body.number(4)?;
                    body.take(length)?;
                    for handler in 0..body.number(2)? {
                        let mut entry = Reader(&body.take(8)?[2..]);
                        open.extend((entry.number(2)? == length).then_some(handler));
                    }
                    body.attributes(texts, false)?;
                }
                b"Record" => {
                    for _ in 0..body.number(2)? {
                        body.take(4)?;
                        body.attributes(texts, false)?;
                    }
                }
                _ if length > MAX_ANNOTATION_BYTES
                    && (name.ends_with(b"Annotations") || name == b"AnnotationDefault") =>
                {
                    let limit = MAX_ANNOTATION_BYTES >> 10;
                    return Err(format!(
                        "it has more than {limit} KiB of annotations in one place"
                    ));
                }
                _ => {}
            }
        }
        Ok(open)
    }
}
