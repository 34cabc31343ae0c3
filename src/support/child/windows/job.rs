//! A Windows job object, which holds a program and its descendants and ends them when the harness
//! exits.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Instant;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION as JobAccounts,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION as JobLimits, JOBOBJECTINFOCLASS,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

use super::super::command::Usage;

/// Windows counts CPU time in units of 100 ns.
const TICKS_PER_SECOND: f64 = 1e7;

pub struct JobObject(OwnedHandle);

impl JobObject {
    pub fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the call returns a new handle.
        let job = Self(unsafe { take_ownership(CreateJobObjectW(null(), null())) }?);
        let mut limits = JobLimits::default();
        // A crash must not wait for someone to close its dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let class = JobObjectExtendedLimitInformation;
        let size = size_of::<JobLimits>() as u32;
        // SAFETY: the pointer is to a live local of the class's type and of that size.
        check(unsafe {
            SetInformationJobObject(job.raw(), class, (&raw const limits).cast(), size)
        })?;
        Ok(job)
    }

    /// Starts `command` in the job, and returns the child and its start time. The child is
    /// suspended until it is in the job, so none of its descendants can escape.
    pub fn spawn(&self, command: &mut Command) -> io::Result<(Child, Instant)> {
        // In its own process group the child does not receive Ctrl-C, which would look like a
        // crash.
        let mut child = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        // SAFETY: both handles are open.
        let assigned =
            check(unsafe { AssignProcessToJobObject(self.raw(), child.as_raw_handle()) });
        match assigned.and_then(|()| resume(child.id())) {
            Ok(start) => Ok((child, start)),
            Err(error) => child.kill().and(Err(error)),
        }
    }

    /// The CPU time of all the job's processes, and the most memory that any one of them committed.
    pub fn usage(&self) -> Usage {
        // SAFETY: each class is asked for with its own type.
        let (accounts, limits): (JobAccounts, JobLimits) = unsafe {
            (
                self.query(JobObjectBasicAccountingInformation),
                self.query(JobObjectExtendedLimitInformation),
            )
        };
        Usage {
            cpu_seconds: (accounts.TotalUserTime + accounts.TotalKernelTime) as f64
                / TICKS_PER_SECOND,
            peak_bytes: limits.PeakProcessMemoryUsed as u64,
            ..Usage::default()
        }
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.raw(), 1) };
    }

    /// Reads one class of information about the job.
    ///
    /// # Safety
    /// `T` must be the type that Windows has for `class`.
    unsafe fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let mut answer = T::default();
        let size = size_of::<T>() as u32;
        // SAFETY: the pointer is to a live local of that size.
        unsafe {
            QueryInformationJobObject(
                self.raw(),
                class,
                (&raw mut answer).cast(),
                size,
                null_mut(),
            )
        };
        answer
    }

    fn raw(&self) -> HANDLE {
        self.0.as_raw_handle()
    }
}

/// Resumes the only thread of a suspended process, and returns the time at which it did so. The
/// standard library does not expose the thread's handle, so this searches for it.
fn resume(process: u32) -> io::Result<Instant> {
    let mut entry = THREADENTRY32 {
        dwSize: size_of::<THREADENTRY32>() as u32,
        ..Default::default()
    };
    // SAFETY: each handle is new and is owned here, and `entry` is live and states its size.
    unsafe {
        let threads = take_ownership(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        check(Thread32First(threads.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != process {
            check(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
        let thread = take_ownership(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        let start = Instant::now();
        check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into()).map(|()| start)
    }
}

/// Wraps the handle that a Windows call returned, or gives the call's error.
///
/// # Safety
/// `handle` must come straight from the call, and nothing else may own it.
unsafe fn take_ownership(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the handle is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Converts a Windows `BOOL` result into an error if it is false.
fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
