//! `java.awt`: colours and shapes are values, and the screen is the outside world.

use super::{Table, nothing, outside_world};
use crate::Value;

pub fn register(table: &mut Table) {
    (table.class("java/awt/Toolkit"))
        .add("<clinit> loadLibraries", nothing)
        .others(|_| Some(outside_world));
    (table.class("java/awt/GraphicsEnvironment"))
        .add("isHeadless", |_, _| Ok(Value::from(true).unstable()))
        .others(|method| (method.name != "<clinit>").then_some(outside_world));
}
