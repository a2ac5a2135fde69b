//! Compiling through the cache.

use std::io::{Cursor, Write};
use std::sync::PoisonError;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::Judge;
use crate::cache::Key;
use crate::files;
use crate::program::{self, Build, CompileLimits, Draft, Program};
use crate::sandbox::folder_size;

/// A larger build is made again when it is needed.
const MAX_CACHED: u64 = 32 << 20;

/// What the compiler made of a draft.
#[derive(Default, Serialize, Deserialize)]
pub struct Compilation {
    pub failure: Option<String>,
    pub output: String,
}

impl Judge<'_> {
    pub fn build(&self, draft: &Draft, limits: CompileLimits) -> Result<Build> {
        if let Some(Compilation { failure, output }) = self.past_compilation(draft, limits)? {
            let program = match failure {
                Some(reason) => Some(Err(reason)),
                None => self
                    .cache
                    .get(&self.key("build", draft, limits)?)
                    .and_then(|it| self.unpack(draft, &it).ok())
                    .map(Ok),
            };
            if let Some(program) = program {
                return Ok(Build { program, output });
            }
        }
        let build = {
            let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
            program::build(&self.host, draft, limits)?
        };
        if self.cache.is_on() {
            let is_compiled = !draft.language.recipe.compile.is_empty();
            if let Some(packed) =
                build.program.as_ref().ok().filter(|_| is_compiled).and_then(|it| pack(it).ok())
            {
                self.cache.put(&self.key("build", draft, limits)?, &packed);
            }
            let compilation = Compilation {
                failure: build.program.as_ref().err().cloned(),
                output: build.output.clone(),
            };
            self.cache.store(&self.key("compilation", draft, limits)?, &compilation);
        }
        Ok(build)
    }

    /// A validator that does not compile is an error, not a verdict.
    pub(super) fn build_for_jury(&self, draft: &Draft, limits: CompileLimits) -> Result<Program> {
        let Build { program, output } = self.build(draft, limits)?;
        program.map_err(|reason| anyhow!("{reason}\n{output}"))
    }

    pub(super) fn past_compilation(
        &self,
        draft: &Draft,
        limits: CompileLimits,
    ) -> Result<Option<Compilation>> {
        if !self.cache.is_on() {
            return Ok(None);
        }
        Ok(self.cache.recall(&self.key("compilation", draft, limits)?))
    }

    fn key(&self, kind: &str, draft: &Draft, limits: CompileLimits) -> Result<Key> {
        Ok(Key::new(
            kind,
            &[&draft.fingerprint()?, &format!("{limits:?} {:?}", self.host.isolation)],
        ))
    }

    fn unpack(&self, draft: &Draft, packed: &[u8]) -> Result<Program> {
        let folder = self.host.workspace.folder()?;
        let mut archive = ZipArchive::new(Cursor::new(packed))?;
        for index in 0..archive.len() {
            let member = archive.by_index(index)?;
            let name = member.name()?.into_owned();
            ensure!(files::stays_inside(&name), "a cached build leads outside its folder");
            folder.write(&name, &files::read_all(member)?)?;
        }
        Ok(Program::new(draft, folder))
    }
}

fn pack(program: &Program) -> Result<Vec<u8>> {
    ensure!(folder_size(program.folder.path(), MAX_CACHED) <= MAX_CACHED, "too large to cache");
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files::read_tree(program.folder.path())? {
        archive.start_file(
            name,
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )?;
        archive.write_all(&content)?;
    }
    Ok(archive.finish()?.into_inner())
}
