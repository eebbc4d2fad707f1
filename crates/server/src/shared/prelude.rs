//! What nearly every handler needs.

pub(crate) use axum::Json;
pub(crate) use axum::extract::State;
pub(crate) use axum::http::StatusCode;
pub(crate) use rapt_protocol::ErrorCode;
pub(crate) use rapt_store::Store;

pub(crate) use super::auth::{Admin, OwnClass, OwnLesson, OwnStudent, Staff, Student, Tutor};
pub(crate) use super::error::{Failure, Result};
pub(crate) use super::input::{self, Body, Param, Query};
pub(crate) use super::live::Live;
pub(crate) use super::site::Site;
pub(crate) use super::{audit, secrets};
