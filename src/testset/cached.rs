//! The jury's work on a test set, remembered by content. Failures are never remembered.

use anyhow::Result;

use crate::blob::Blob;
use crate::cache::{Cache, Key};
use crate::jury::{Generated, Jury, Role};
use crate::problem::{GeneratorCall, INPUT};
use crate::program::Machine;

/// A smaller file is hashed sooner than looked up.
const WORTH_REMEMBERING: u64 = 256 << 10;

/// Like [`Blob::cleaned`], but a large file that is clean is read only the first time.
pub fn cleaned(cache: &Cache, file: &Blob, is_exact: bool) -> Result<Option<Blob>> {
    let stamp = file.stamp().filter(|stamp| file.len() >= WORTH_REMEMBERING && stamp.is_settled());
    let key = stamp.map(|stamp| Key::new("digest", &(stamp, is_exact)));
    if let Some(digest) = key.as_ref().and_then(|key| cache.recall(key)) {
        file.assume_digest(digest);
        return Ok(None);
    }
    let cleaned = if is_exact { None } else { file.cleaned()? };
    if let Some(key) = key.filter(|_| cleaned.is_none()) {
        cache.store(&key, &file.digest()?);
    }
    Ok(cleaned)
}

/// A warning if the generator does not make `input` again, or makes it from any seed.
pub fn doubt(
    machine: &Machine,
    jury: &mut Jury<'_>,
    call: &GeneratorCall,
    arguments: &[String],
    input: &Blob,
    takes_seed: bool,
) -> Result<Option<String>> {
    let tool = jury.fingerprint(jury.generator(call)?, Role::Generator)?;
    machine.cache.remember(&Key::new("doubt", &(tool, call, arguments, input.digest()?)), || {
        let mut gives_the_same = |arguments: &[String]| -> Result<bool> {
            let Generated::Files(files) = jury.generate(call, arguments)? else { return Ok(false) };
            Ok(files[INPUT].digest()? == input.digest()?)
        };
        let (name, command) = (&call.generator, call.command(arguments));
        if !gives_the_same(arguments)? {
            return Ok(Some(format!("the generator {name} is not repeatable: `{command}` gave two different inputs")));
        }
        for other in (0..4).filter(|_| takes_seed).map(|attempt| call.arguments_for(Some(u64::MAX), attempt)) {
            if !gives_the_same(&other)? {
                return Ok(None);
            }
        }
        Ok(takes_seed.then(|| format!("the generator {name} ignores its seed: `{command}` gave the same input with four others")))
    })
}
