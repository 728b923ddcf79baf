//! The page of `play`, and the tabs that have it open.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use clap::ArgMatches;
use futures_util::{SinkExt, StreamExt};
use nsl_runtime::Program;
use nsl_runtime::net::ClientSettings;
use nsl_runtime::tab::Tab;
use serde_json::json;
use tokio::sync::mpsc::channel;
use tokio_tungstenite::tungstenite::Message;

use super::tab::{self, Page};
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::http::{HttpServer, Response, Socket};
use crate::transport::Target;
use crate::web::{self, LocalSite};

/// Each has two threads and its own copy of what it sees.
const MOST_TABS: usize = 64;
/// How many messages may wait for a page, and how many from it.
const QUEUED: usize = 256;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The reports of the faults on `play`'s own server, as far as the terminal has shown them.
#[derive(Clone, Default)]
pub struct Faults(Arc<Mutex<Vec<String>>>);

impl Faults {
    pub fn add(&self, report: String) {
        lock(&self.0).push(report);
    }

    pub fn get(&self, place: usize) -> Option<String> {
        lock(&self.0).get(place).cloned()
    }
}

pub struct Lobby {
    pub program: &'static Program,
    pub target: Arc<Target>,
    pub faults: Faults,
    /// Why no tab can join the server, once one has found that out.
    pub mismatch: OnceLock<String>,
    settings: ClientSettings,
    name: Option<String>,
    /// Those that no tab is using. The next is the last.
    tokens: Mutex<Vec<String>>,
    tabs: Mutex<Vec<JoinHandle<()>>>,
}

/// Dropping it closes the page's sockets, and waits for their players to leave.
pub struct OpenLobby {
    server: Option<HttpServer>,
    lobby: Arc<Lobby>,
}

impl Lobby {
    pub fn new(
        program: &'static Program,
        matches: &ArgMatches,
        target: Arc<Target>,
        mut tokens: Vec<String>,
        faults: Faults,
    ) -> Lobby {
        let mut settings = ClientSettings::default();
        settings.local_lag = matches.get_one("local-lag").copied().unwrap_or(settings.local_lag);
        tokens.reverse();
        let name = matches.get_one("name").cloned();
        Lobby {
            program,
            target,
            faults,
            mismatch: OnceLock::new(),
            settings,
            name,
            tokens: tokens.into(),
            tabs: Mutex::default(),
        }
    }

    pub fn open(self, site: LocalSite, console: &Console) -> Result<OpenLobby> {
        let lobby = Arc::new(self);
        let shared = Arc::clone(&lobby);
        let server = site.serve(console, move |request| match request.path() {
            "/tab" => {
                let lobby = Arc::clone(&shared);
                Response::socket(|socket| lobby.converse(socket))
            }
            "/game.json" => web::game::about(shared.program, web::game::Runs::Natively, shared.name.as_deref()),
            _ => web::file(web::game::PAGE, request),
        })?;
        Ok(OpenLobby { server: Some(server), lobby })
    }

    fn has_room(&self) -> bool {
        let mut tabs = lock(&self.tabs);
        tabs.retain(|tab| !tab.is_finished());
        tabs.len() < MOST_TABS
    }

    /// Carries messages between a page and the thread of its tab.
    async fn converse(self: Arc<Lobby>, mut socket: Socket) {
        let Some(Ok(Message::Text(login))) = socket.next().await else { return };
        if !self.has_room() {
            let refusal = json!({ "refusal": format!("{MOST_TABS} tabs are open already, which is the most") });
            return drop(socket.send(Message::text(refusal.to_string())).await);
        }
        let ((commands, from_page), (to_page, mut news)) = (mpsc::sync_channel(QUEUED), channel(QUEUED));
        let lobby = Arc::clone(&self);
        let thread = thread::Builder::new().name("nsl-tab".into());
        let Ok(thread) = thread.spawn(move || lobby.seat(&login, Page { from_page, to_page })) else { return };
        lock(&self.tabs).push(thread);
        loop {
            tokio::select! {
                message = socket.next() => match message {
                    // A tab that is this far behind is given up, and the page starts another.
                    Some(Ok(Message::Text(line))) => if commands.try_send(line.to_string()).is_err() { return },
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return,
                },
                message = news.recv() => match message {
                    Some(message) => if socket.send(message).await.is_err() { return },
                    None => return,
                },
            }
        }
    }

    fn seat(&self, login: &str, page: Page) {
        let mut login = Tab::login(login);
        let lent = login.token.is_none().then(|| lock(&self.tokens).pop()).flatten();
        login.token = login.token.or(lent.clone());
        let tab = Tab::new(self.program, &self.target.address.to_string(), login, self.settings.clone());
        tab::run(self, tab, page, || lock(&self.tokens).extend(lent));
    }
}

impl OpenLobby {
    pub fn check(&self) -> Result<()> {
        self.lobby.mismatch.get().map_or(Ok(()), |mismatch| Err(Failure::unusable(mismatch)))
    }
}

impl Drop for OpenLobby {
    fn drop(&mut self) {
        drop(self.server.take());
        let tabs = std::mem::take(&mut *lock(&self.lobby.tabs));
        tabs.into_iter().for_each(|tab| drop(tab.join()));
    }
}
