//! The jury's work on a test set, remembered by content. Failures are never remembered.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::blob::Blob;
use crate::cache::{Cache, Key};
use crate::jury::{Generated, Jury, Role};
use crate::problem::{GeneratorCall, INPUT, InputValidator, TestFiles, TestInfo, Tool};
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

fn recall_files(cache: &Cache, key: &Key) -> Option<TestFiles> {
    let digests: BTreeMap<String, String> = cache.recall(key)?;
    digests.into_iter().map(|(name, digest)| Some((name, cache.blob(&digest)?))).collect()
}

fn store_files(cache: &Cache, key: &Key, files: &TestFiles) -> Result<()> {
    let digests = files.iter().map(|(name, file)| Ok((name, cache.keep_blob(file)?)));
    cache.store(key, &digests.collect::<Result<BTreeMap<_, _>>>()?);
    Ok(())
}

pub fn generate(
    machine: &Machine,
    jury: &mut Jury<'_>,
    call: &GeneratorCall,
    arguments: &[String],
) -> Result<Generated> {
    let generator = jury.generator(call)?;
    if matches!(generator, Tool::Native(_)) {
        return jury.generate(call, arguments);
    }
    let key = Key::new(
        "generated",
        &(
            jury.fingerprint(generator, Role::Generator)?,
            generator.name(),
            arguments,
            &call.output_file,
        ),
    );
    if let Some(files) = recall_files(&machine.cache, &key) {
        return Ok(Generated::Files(files));
    }
    let generated = jury
        .generate(call, arguments)
        .with_context(|| format!("`{}` failed", call.command(arguments)))?;
    if let Generated::Files(files) = &generated {
        store_files(&machine.cache, &key, files)?;
    }
    Ok(generated)
}

/// Why the validator rejects the input, if it does.
pub fn rejection(
    machine: &Machine,
    jury: &mut Jury<'_>,
    validator: &InputValidator,
    test: &TestInfo,
    input: &Blob,
) -> Result<Option<String>> {
    if matches!(validator.tool, Tool::Native(_)) {
        return jury.validate(validator, test, input);
    }
    let tool = jury.fingerprint(&validator.tool, Role::InputValidator)?;
    let arguments = test.arguments_of_validator(validator.tool.name());
    let key = Key::new("validity", &(tool, validator.accepts, arguments, input.digest()?));
    machine.cache.remember(&key, || jury.validate(validator, test, input))
}

pub fn solve(
    machine: &Machine,
    jury: &mut Jury<'_>,
    solution: &Tool,
    test: &TestInfo,
    input: &Blob,
) -> Result<Blob> {
    let tools = (jury.fingerprint(solution, Role::Reference)?, jury.checking_fingerprint()?);
    let key = Key::new("answer", &(tools, &test.arguments, input.digest()?));
    if let Some(answer) =
        recall_files(&machine.cache, &key).and_then(|files| files.into_values().next())
    {
        return Ok(answer);
    }
    let answer = jury.solve(solution, test, input)?;
    store_files(&machine.cache, &key, &TestFiles::from([(String::new(), answer.clone())]))?;
    Ok(answer)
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
