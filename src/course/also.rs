//! `also`: more files of a contestant.

use super::Course;
use crate::files;
use crate::roster::Addition;

impl Course {
    pub fn additions(&self) -> Vec<Addition> {
        let folder = files::parent(self.path());
        let mut additions = Vec::new();
        for (contestant, decisions) in &self.contestants {
            let Some(first) = decisions.also.first() else { continue };
            let typed = decisions.also.iter().map(|path| path.get_ref());
            additions.push(Addition {
                contestant: contestant.get_ref().clone(),
                paths: typed.map(|path| (path.clone(), folder.join(path))).collect(),
                place: self.text.place(first),
            });
        }
        additions
    }

    /// By their dotted keys, as in [`Self::typed_settings`].
    pub(super) fn typed_additions(&self) -> Vec<(String, String)> {
        let mut typed = Vec::new();
        for Addition { contestant, paths, .. } in self.additions() {
            let paths = paths.iter().map(|(path, _)| path.display().to_string());
            let value = toml::Value::from(paths.collect::<Vec<String>>());
            typed.push((format!("contestants.{contestant}.also"), value.to_string()));
        }
        typed
    }
}
