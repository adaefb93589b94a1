//! Stateless Streamable HTTP at `/mcp`, with the guards that a hosted endpoint needs.

mod endpoint;

use std::convert::Infallible;
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use rmcp::model::CacheScope;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, Semaphore};
use tokio::time::timeout;

use self::endpoint::{Endpoint, SMALL};
use super::mcp::Handler;
use super::{Docs, Formats, HttpOptions, LONGEST_MESSAGE, TOKEN_VARIABLE};

/// How long requests under way may take after a stop is asked for.
const GRACE: Duration = Duration::from_secs(10);
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// Serves until SIGTERM or Ctrl-C.
pub fn serve(docs: Docs, formats: Formats, address: &str, options: &HttpOptions) -> io::Result<()> {
    let token = std::env::var_os(TOKEN_VARIABLE).map(|token| token.to_string_lossy().trim().to_owned());
    if token.as_deref() == Some("") {
        // A secret that failed to load must not leave the endpoint open.
        return Err(io::Error::other(format!("{TOKEN_VARIABLE} is set but empty; give it a value or unset it")));
    }
    let cache_scope = if token.is_some() { CacheScope::Private } else { CacheScope::Public };
    let server = Handler { docs, formats, is_owners: false, cache_scope };
    let threads = || tokio::runtime::Builder::new_multi_thread().enable_all().build();
    let (connecting, answering) = (threads()?, threads()?);
    connecting.block_on(async {
        let listener = bind(address).map_err(|error| {
            io::Error::other(format!("cannot listen on {address}: {error}; give a free PORT or HOST:PORT"))
        })?;
        let local = listener.local_addr()?;
        let mcp = StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config(local, options));
        let stop = stop_signal()?;
        eprintln!("Listening on http://{local}/mcp");
        let idle = Duration::from_secs(options.http_idle_timeout);
        let endpoint = Endpoint::new(mcp, token, idle, answering.handle().clone());
        accept(listener, Arc::new(endpoint), options, stop).await;
        Ok(())
    })
}

fn bind(address: &str) -> io::Result<TcpListener> {
    let with_host = if address.trim_start_matches(':').parse::<u16>().is_ok() {
        format!("127.0.0.1:{}", address.trim_start_matches(':'))
    } else {
        address.to_owned()
    };
    let address =
        with_host.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { tokio::net::TcpSocket::new_v4()? } else { tokio::net::TcpSocket::new_v6()? };
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // The default backlog of 128 drops connections when a fleet of agents starts at once.
    socket.listen(1024)
}

fn config(local: SocketAddr, options: &HttpOptions) -> StreamableHttpServerConfig {
    let hosts =
        LOOPBACK.map(str::to_owned).into_iter().chain((!local.ip().is_unspecified()).then(|| local.to_string()));
    let own_origins = LOOPBACK.map(|host| format!("http://{host}:{}", local.port()));
    StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(LONGEST_MESSAGE)
        .with_allowed_hosts(hosts.chain(options.http_allow_host.iter().cloned()))
        .with_allowed_origins(own_origins.into_iter().chain(options.http_allow_origin.iter().cloned()))
        .enforce_origin_validation()
}

/// Listens for the signals at once, so that one sent right after the address is printed is not missed.
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut terminate, mut interrupt) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?)
    };
    #[cfg(windows)]
    let (mut terminate, mut interrupt) = (tokio::signal::windows::ctrl_close()?, tokio::signal::windows::ctrl_c()?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

async fn accept(listener: TcpListener, endpoint: Arc<Endpoint>, options: &HttpOptions, stop: impl Future<Output = ()>) {
    let places = Arc::new(Semaphore::new(options.http_max_connections as usize));
    let graceful = GracefulShutdown::new();
    tokio::pin!(stop);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        let Ok((stream, _)) = accepted else {
            // Out of file descriptors, most likely: wait for some to be closed.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        match places.clone().try_acquire_owned() {
            Ok(place) => {
                let connection = connection(stream, endpoint.clone(), graceful.watcher());
                tokio::spawn(async move {
                    connection.await;
                    drop(place);
                });
            }
            Err(_) => drop(tokio::spawn(turn_away(stream))),
        }
    }
    drop(listener);
    _ = timeout(GRACE, graceful.shutdown()).await;
}

async fn turn_away(mut stream: TcpStream) {
    let reply = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";
    let refuse = async {
        stream.write_all(reply).await?;
        stream.shutdown().await?;
        // Closing with the request unread would reset the connection and lose the reply.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    _ = timeout(Duration::from_millis(250), refuse).await;
}

async fn connection(stream: TcpStream, endpoint: Arc<Endpoint>, watcher: hyper_util::server::graceful::Watcher) {
    _ = stream.set_nodelay(true);
    let (idle, activity) = (endpoint.idle, Arc::new(Notify::new()));
    let on_request = activity.clone();
    let service = hyper::service::service_fn(move |request| {
        on_request.notify_one();
        let endpoint = endpoint.clone();
        async move { Ok::<_, Infallible>(endpoint.respond(request).await) }
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(idle)
        .max_buf_size(SMALL)
        .serve_connection(TokioIo::new(stream), service);
    // The header timeout does not cover a client that stops reading its reply.
    let stalled = async { while timeout(idle * 2, activity.notified()).await.is_ok() {} };
    tokio::select! {
        _ = watcher.watch(connection) => {}
        () = stalled => {}
    }
}
