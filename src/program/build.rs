//! Building, through the cache.

use std::io::{Cursor, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::compile::compile;
use super::{Build, BuildInput, CompileLimits, Machine, Program};
use crate::blame::{self, Blame, Blaming};
use crate::cache::Key;
use crate::pool::lock;
use crate::sandbox::{folder_size, ulimit};
use crate::{files, fingerprint};

/// A larger build is made again when it is needed.
const MAX_CACHED: u64 = 32 << 20;

/// What the compiler made of a source.
#[derive(Serialize, Deserialize)]
struct Compilation {
    failure: Option<String>,
    output: String,
}

impl Machine {
    /// Everything that decides what is built from `input`, and how that runs here.
    pub fn fingerprint(&self, input: &BuildInput, limits: CompileLimits) -> Result<String> {
        let settings = (limits, self.host.isolation()?, ulimit::hard_limits());
        let own = input.fingerprint()?;
        let flag_files = self.flag_files(&input.language, &input.compile_flags)?;
        Ok(fingerprint::of_value(&(own, &flag_files.fingerprint, settings)))
    }

    pub fn build(&self, input: &BuildInput, limits: CompileLimits) -> Result<Build> {
        let identity = self.fingerprint(input, limits)?;
        let kept = lock(&self.jury_builds).get(&identity).and_then(|it| it.get()?.clone().ok());
        if let Some(build) = kept {
            return Ok(build);
        }
        let (build_key, key) = (Key::new("build", &identity), Key::new("compilation", &identity));
        if let Some(Compilation { failure, output }) = self.cache.recall(&key) {
            let unpacked = || Some(Ok(self.unpack(input, &self.cache.get(&build_key)?).ok()?));
            if let Some(program) = failure.map(Err).or_else(unpacked) {
                return Ok(Build { program, output });
            }
        }
        let build = self.build_afresh(input, limits)?;
        let is_worth_keeping = self.cache.is_on() && !input.language.recipe.compile.is_empty();
        if is_worth_keeping
            && let Ok(program) = &build.program
            && let Ok(packed) = pack(program)
        {
            self.cache.put(&build_key, &packed);
        }
        let failure = build.program.as_ref().err().cloned();
        self.cache.store(&key, &Compilation { failure, output: build.output.clone() });
        Ok(build)
    }

    /// The compiler's messages, if the cache knows that `input` compiles.
    pub fn known_output(
        &self,
        input: &BuildInput,
        limits: CompileLimits,
    ) -> Result<Option<String>> {
        let known = self.cache.recall(&Key::new("compilation", &self.fingerprint(input, limits)?));
        Ok(known.filter(|it: &Compilation| it.failure.is_none()).map(|it| it.output))
    }

    /// Built once for all workers, and kept.
    pub fn build_for_jury(&self, input: &BuildInput, limits: CompileLimits) -> Result<Build> {
        let identity = self.fingerprint(input, limits)?;
        let shared = Arc::clone(lock(&self.jury_builds).entry(identity).or_default());
        blame::shared(shared.get_or_init(|| Ok(self.build(input, limits)?))).cloned()
    }

    /// An error is the judge's fault. A source is blamed only if another does compile.
    fn build_afresh(&self, input: &BuildInput, limits: CompileLimits) -> Result<Build> {
        let _shared = self.share_cores();
        let build = compile(self, input, limits).blame(Blame::Judge)?;
        let known = self.under(&input.language, &input.compile_flags);
        if build.program.is_ok() {
            known.has_compiled.store(true, Ordering::Relaxed);
        } else if !known.has_compiled.load(Ordering::Relaxed) {
            self.check_toolchain(&input.language, &input.compile_flags)?;
        }
        Ok(build)
    }

    fn unpack(&self, input: &BuildInput, packed: &[u8]) -> Result<Arc<Program>> {
        let program = self.empty_program(input)?;
        let mut archive = ZipArchive::new(Cursor::new(packed))?;
        for index in 0..archive.len() {
            let member = archive.by_index(index)?;
            let name = member.name()?.into_owned();
            ensure!(files::stays_inside(&name), "a cached build leads outside its folder");
            program.folder.write(&name, &files::read_all(member)?.into())?;
        }
        Ok(Arc::new(program))
    }
}

fn pack(program: &Program) -> Result<Vec<u8>> {
    ensure!(folder_size(program.folder.path(), MAX_CACHED) <= MAX_CACHED, "too large to cache");
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in files::read_tree(program.folder.path())? {
        archive.start_file(name, options)?;
        archive.write_all(&content)?;
    }
    Ok(archive.finish()?.into_inner())
}
