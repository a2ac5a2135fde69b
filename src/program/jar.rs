//! Makes a jar start at its `main`, where the compiler has not said which class has it.
//!
//! Kotlin's compilers name a top-level `main` in the manifest. Some overlook one in an object or a
//! companion object, and all give up if there are two.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::files;

const MANIFEST: &str = "META-INF/MANIFEST.MF";
const PUBLIC_STATIC: usize = 0x0009;

type Jar = ZipArchive<Cursor<Vec<u8>>>;

/// `entry` is the source file at which the program should start.
pub(super) fn name_main_class(path: &Path, entry: &str) -> Result<()> {
    // A user's own `compile` may make something else.
    if !path.is_file() {
        return Ok(());
    }
    let mut jar = Jar::new(Cursor::new(files::read(path)?))?;
    if names_a_class(&mut jar)? {
        return Ok(());
    }
    let Some(class) = find_main_class(&mut jar, files::base_name(entry))? else { return Ok(()) };

    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    copy.start_file(MANIFEST, options)?;
    copy.write_all(b"Manifest-Version: 1.0\r\n")?;
    // A line holds 72 bytes, and goes on after a space in the next.
    let line = format!("Main-Class: {}", class.replace('/', "."));
    copy.write_all(&Vec::from_iter(line.as_bytes().chunks(70)).join(&b"\r\n "[..]))?;
    copy.write_all(b"\r\n\r\n")?;
    for index in 0..jar.len() {
        let member = jar.by_index_raw(index)?;
        if member.name()? != MANIFEST {
            copy.raw_copy_file(member)?;
        }
    }
    Ok(std::fs::write(path, copy.finish()?.into_inner())?)
}

/// Whether the manifest names a main class, and the jar has it.
fn names_a_class(jar: &mut Jar) -> Result<bool> {
    let Some(index) = jar.index_for_name(MANIFEST) else { return Ok(false) };
    let manifest = files::read_all(jar.by_index(index)?)?;
    let manifest = String::from_utf8_lossy(&manifest).replace('\r', "").replace("\n ", "");

    let Some(class) = manifest.lines().find_map(|line| line.strip_prefix("Main-Class: ")) else {
        return Ok(false);
    };
    Ok(jar.index_for_name(&format!("{}.class", class.replace('.', "/"))).is_some())
}

/// Of several, one from the entry's file goes first, and then one that is called Main.
fn find_main_class(jar: &mut Jar, entry: &str) -> Result<Option<String>> {
    let mut found = Vec::new();
    for index in 0..jar.len() {
        let member = jar.by_index(index)?;
        let name = member.name()?.into_owned();
        let Some(name) = name.strip_suffix(".class") else { continue };
        // The language's own library.
        if name.starts_with("kotlin/") {
            continue;
        }

        let bytes = files::read_all(member)?;
        if let Some(class) = Class::parse(&bytes)
            && class.has_main
        {
            let is_from_entry = class.texts.contains(&entry.as_bytes());
            found.push((!is_from_entry, files::base_name(name) != "Main", name.to_owned()));
        }
    }
    Ok(found.into_iter().min().map(|(_, _, name)| name))
}

/// A class file, as chapter 4 of the Java Virtual Machine Specification lays it out.
struct Class<'a> {
    /// The constant pool, in which the source file's name is too. What is not a text is empty.
    texts: Vec<&'a [u8]>,
    has_main: bool,
}

struct Member {
    flags: usize,
    /// Both are places in the constant pool.
    name: usize,
    descriptor: usize,
}

impl<'a> Class<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let _magic_and_version = reader.take(8)?;
        let texts = reader.constant_pool()?;
        let _flags_class_and_parent = reader.take(6)?;
        let interfaces = reader.number(2)?;
        reader.take(2 * interfaces)?;
        let _fields = reader.members()?;

        let has_text = |place: usize, text: &str| texts.get(place) == Some(&text.as_bytes());
        let has_main = reader.members()?.iter().any(|method| {
            method.flags & PUBLIC_STATIC == PUBLIC_STATIC
                && has_text(method.name, "main")
                && has_text(method.descriptor, "([Ljava/lang/String;)V")
        });
        Some(Self { texts, has_main })
    }
}

/// What is left to read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| (number << 8) | usize::from(byte)))
    }

    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        // Places count from 1.
        let mut texts: Vec<&[u8]> = vec![&[]];
        while texts.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | 9..=12 | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return None,
            };
            let content = self.take(length)?;
            texts.push(if tag == 1 { content } else { &[] });
            // A long or a double takes two places.
            if matches!(tag, 5 | 6) {
                texts.push(&[]);
            }
        }
        Some(texts)
    }

    /// The fields, or the methods.
    fn members(&mut self) -> Option<Vec<Member>> {
        let mut members = Vec::new();
        for _ in 0..self.number(2)? {
            let flags = self.number(2)?;
            let name = self.number(2)?;
            let descriptor = self.number(2)?;
            members.push(Member { flags, name, descriptor });

            for _attribute in 0..self.number(2)? {
                let _name = self.take(2)?;
                let length = self.number(4)?;
                self.take(length)?;
            }
        }
        Some(members)
    }
}
