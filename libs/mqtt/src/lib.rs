//! MQTT's packets and topics, and what devices publish on them. It opens no connection.

pub mod dialects;
pub mod relay;
pub mod topics;
