//! The request that the harness sends to a supervisor: a program to start, with its standard
//! streams.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};

use super::super::command::Command;

/// A program's standard input, output and error.
pub type Streams = [OwnedFd; 3];

/// The size of the control message that carries the three file descriptors.
const STREAMS_BYTES: usize = rustix::cmsg_space!(ScmRights(3));

/// The parts of a [`Command`] that the supervisor needs.
#[derive(Serialize, Deserialize)]
pub struct LaunchRequest {
    pub words: Vec<String>,
    pub folder: OsString,
    pub environment: Vec<(OsString, OsString)>,
    pub unset_variables: Vec<OsString>,
    pub grace_period: Duration,
}

/// Sends a request as JSON, preceded by its length. The file descriptors travel with the length.
pub fn send(command: &Command, streams: &Streams, mut socket: &UnixStream) -> io::Result<()> {
    let Command {
        words,
        folder,
        environment,
        unset_variables,
        grace_period,
        ..
    } = command.clone();
    let launch = LaunchRequest {
        words,
        folder: folder.into(),
        environment,
        unset_variables,
        grace_period,
    };
    let text = serde_json::to_vec(&launch)?;
    let message = [&text.len().to_le_bytes()[..], &text].concat();
    let streams = streams.each_ref().map(AsFd::as_fd);
    let mut space = [MaybeUninit::uninit(); STREAMS_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&streams));
    let parts = [IoSlice::new(&message)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::empty()))?;
    socket.write_all(&message[sent..])
}

/// Waits for the next request. Fails once the harness has closed the socket.
pub fn receive(mut socket: &UnixStream) -> io::Result<(LaunchRequest, Streams)> {
    let mut length = [0; size_of::<usize>()];
    let mut space = [MaybeUninit::uninit(); STREAMS_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let read = retry_on_intr(|| {
        recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut control,
            RecvFlags::empty(),
        )
    })?;
    socket.read_exact(&mut length[read.bytes..])?;
    let streams: Vec<OwnedFd> = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(streams)) => streams.collect(),
        _ => Vec::new(),
    };
    for stream in &streams {
        fcntl_setfd(stream, FdFlags::CLOEXEC)?;
    }
    let mut text = vec![0; usize::from_le_bytes(length)];
    socket.read_exact(&mut text)?;
    let streams = streams
        .try_into()
        .map_err(|_| io::Error::other("the supervisor process received no standard streams"))?;
    Ok((serde_json::from_slice(&text)?, streams))
}
