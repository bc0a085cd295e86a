//! A session behind the options `Hash File`, `Save Hash to File` and `Load Hash from File`.

use std::path::PathBuf;

use super::output::Output;
use crate::{Engine, Game, Report, Request, Session};

#[derive(Default)]
pub(super) struct HashFile {
    path: Option<PathBuf>,
    /// From the first save or load on, every analysis goes through it.
    session: Option<Session>,
}

impl HashFile {
    pub(super) fn set_path(&mut self, path: Option<PathBuf>, out: &Output) {
        if path != self.path {
            self.write().unwrap_or_else(|error| out.error(error));
            self.path = path;
            self.session = None;
        }
    }

    pub(super) fn load(&mut self, engine: &Engine, out: &Output) -> Result<(), String> {
        if let Some(path) = self.path.as_ref().filter(|path| !path.exists()) {
            return Err(format!("cannot load {}: there is no such file", path.display()));
        }
        out.note(format!("loaded {} analysed positions", self.open(engine)?.positions()));
        Ok(())
    }

    pub(super) fn save(&mut self, engine: &mut Engine, out: &Output) -> Result<(), String> {
        self.open(engine)?.keep_last_search(engine);
        self.write()?;
        out.note(format!("saved {} analysed positions", self.open(engine)?.positions()));
        Ok(())
    }

    pub(super) fn search(
        &mut self,
        engine: &mut Engine,
        out: &Output,
        game: &Game,
        request: Request,
    ) -> Report {
        if let Some(study) =
            self.session.as_ref().and_then(|session| session.under_other_conditions(engine, game))
        {
            out.note(study.describe());
        }
        engine.search(game, request.session(self.session.as_mut()))
    }

    fn open(&mut self, engine: &Engine) -> Result<&mut Session, String> {
        let path = self.path.as_ref().ok_or("set the option Hash File first")?;
        let open =
            || engine.open_session(path).map_err(|error| format!("cannot use {}: {error}", path.display()));
        let session = self.session.take().map_or_else(open, Ok)?;
        Ok(self.session.insert(session))
    }

    fn write(&mut self) -> Result<(), String> {
        let Some((session, path)) = self.session.as_mut().zip(self.path.as_ref()) else { return Ok(()) };
        session.save().map_err(|error| format!("cannot save {}: {error}", path.display()))
    }
}
