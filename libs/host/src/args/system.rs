//! The flags of the commands that run the system.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use smartfarm_models::Pooling;
use smartfarm_schemas::StageName;
use smartfarm_schemas::ids::FarmId;

use super::links::{LinkArgs, MqttArgs, address};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// The same as small, with Granite 3.3 2B as its LLM, for an 8 GB box
    #[serde(rename = "granite")]
    Edge,
    /// A 107M-parameter embedder and quoted answers, for a 2 GB box
    Small,
    /// Qwen3-Embedding-0.6B and Qwen3-4B, for an 8 GB box with fast cores
    // Data folders know these models by this name.
    #[serde(rename = "edge")]
    Qwen3,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum LlmBackend {
    LlamaCpp,
    OpenaiCompatible,
    /// Quoted answers only
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Rerank {
    /// The cross-encoder, if it can be had and there is memory to spare
    Auto,
    None,
    CrossEncoder,
    /// The LLM that words the answers
    Llm,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Models")]
pub struct ModelArgs {
    /// The set of models [default: the data folder's; for a new one edge, or small if edge cannot be had]
    #[arg(long = "models", env = "SMARTFARM_MODELS")]
    pub profile: Option<Profile>,
    /// Another embedder: a GGUF file, a safetensors folder, OWNER/REPO or OWNER/REPO/FILE.gguf on the
    /// hub, or a model's name at --embed-base-url
    #[arg(long, env = "SMARTFARM_EMBED_MODEL", value_name = "MODEL")]
    pub embed_model: Option<String>,
    /// Embed through this OpenAI-compatible server, such as http://127.0.0.1:8080/v1
    #[arg(long, env = "SMARTFARM_EMBED_BASE_URL", value_name = "URL")]
    pub embed_base_url: Option<String>,
    /// The key for --embed-base-url
    #[arg(long, env = "SMARTFARM_EMBED_API_KEY", hide_env_values = true, value_name = "KEY")]
    pub embed_api_key: Option<String>,
    /// What the embedder wants before a question, such as "query: "
    #[arg(long, env = "SMARTFARM_EMBED_QUERY_PREFIX", value_name = "TEXT")]
    pub embed_query_prefix: Option<String>,
    /// What the embedder wants before a passage, such as "passage: "
    #[arg(long, env = "SMARTFARM_EMBED_PASSAGE_PREFIX", value_name = "TEXT")]
    pub embed_passage_prefix: Option<String>,
    /// The longest passage [default: what the model was trained on, up to 256]
    #[arg(long, env = "SMARTFARM_EMBED_WINDOW", value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(32..=8192))]
    pub embed_window: Option<u32>,
    /// For a GGUF file that does not state its pooling
    #[arg(long, env = "SMARTFARM_EMBED_POOLING", value_parser = pooling())]
    pub embed_pooling: Option<Pooling>,
    /// Embed the stored documents again with this embedder, while the earlier one goes on answering
    #[arg(long)]
    pub change_embedder: bool,
    /// What words the answers [default: openai_compatible if it has a base URL, llama_cpp if there is a model]
    #[arg(long, env = "LLM_BACKEND")]
    pub llm_backend: Option<LlmBackend>,
    /// The LLM for llama_cpp, named as for --embed-model
    #[arg(long, env = "SMARTFARM_LLM_MODEL", value_name = "MODEL")]
    pub llm_model: Option<String>,
    /// The LLM's context
    #[arg(long, env = "LLAMA_CTX_SIZE", default_value_t = 2048, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(64..))]
    pub llama_ctx_size: u32,
    /// The LLM's OpenAI-compatible server, such as http://127.0.0.1:8080/v1
    #[arg(long, env = "OPENAI_COMPAT_BASE_URL", value_name = "URL")]
    pub openai_compat_base_url: Option<String>,
    /// The key for --openai-compat-base-url
    #[arg(long, env = "OPENAI_COMPAT_API_KEY", hide_env_values = true, value_name = "KEY")]
    pub openai_compat_api_key: Option<String>,
    /// The model's name at --openai-compat-base-url
    #[arg(long, env = "OPENAI_COMPAT_MODEL", value_name = "NAME")]
    pub openai_compat_model: Option<String>,
    /// What reads the best passages again, together with the question
    #[arg(long, env = "SMARTFARM_RERANK", default_value = "auto")]
    pub rerank: Rerank,
    /// Another cross-encoder, named as for --embed-model
    #[arg(long, env = "SMARTFARM_RERANK_MODEL", value_name = "MODEL")]
    pub rerank_model: Option<String>,
    /// A model that describes pictures, tables and formulas, named as for --embed-model or as at --vision-base-url
    #[arg(long, env = "SMARTFARM_VISION_MODEL", value_name = "MODEL")]
    pub vision_model: Option<String>,
    /// The mmproj file of a --vision-model that is a GGUF file
    #[arg(long, env = "SMARTFARM_VISION_PROJECTOR", value_name = "MODEL")]
    pub vision_projector: Option<String>,
    /// Describe through this OpenAI-compatible server, which is then sent every picture
    #[arg(long, env = "SMARTFARM_VISION_BASE_URL", value_name = "URL")]
    pub vision_base_url: Option<String>,
    /// The key for --vision-base-url
    #[arg(long, env = "SMARTFARM_VISION_API_KEY", hide_env_values = true, value_name = "KEY")]
    pub vision_api_key: Option<String>,
    /// LLMs that find further relations after each upload, each asked if those before it fail: named as for
    /// --embed-model, or as NAME@URL on an OpenAI-compatible server
    #[arg(
        long = "extract-model",
        env = "SMARTFARM_EXTRACT_MODELS",
        value_name = "MODEL",
        value_delimiter = ','
    )]
    pub extract_models: Vec<String>,
    /// The key for the servers of --extract-model
    #[arg(long, env = "SMARTFARM_EXTRACT_API_KEY", hide_env_values = true, value_name = "KEY")]
    pub extract_api_key: Option<String>,
    /// A folder with the safetensors of facebook/dinov2-small, or `none` [default: fetched from the hub]
    #[arg(long, env = "SMARTFARM_IMAGE_MODEL", value_name = "DIR")]
    pub image_model: Option<String>,
    /// A multilingual Whisper's name on the hub or its folder, or `none` [default: openai/whisper-small]
    #[arg(long, env = "SMARTFARM_SPEECH_MODEL", value_name = "MODEL")]
    pub speech_model: Option<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Set-up")]
pub struct CacheArgs {
    /// Where servers and models are kept [default: ~/.cache/smartfarm]
    #[arg(long, env = "SMARTFARM_CACHE_DIR", value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// The model hub
    #[arg(long, env = "HF_ENDPOINT", default_value = "https://huggingface.co", value_name = "URL")]
    pub hub_url: String,
    /// A falkordb.so of your own, for platforms that set-up has none for
    #[arg(long, env = "SMARTFARM_FALKORDB_MODULE", value_name = "FILE")]
    pub falkordb_module: Option<PathBuf>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Servers (under `up`, each replaces its embedded part)")]
pub struct ServiceArgs {
    /// A NATS server, 2.10 or later, with JetStream; a cluster needs 2.11
    #[arg(long, env = "NATS_URL", hide_env_values = true, value_name = "URL")]
    pub nats_url: Option<String>,
    /// A Qdrant server's gRPC address, such as http://127.0.0.1:6334
    #[arg(long, env = "QDRANT_URL", value_name = "URL")]
    pub qdrant_url: Option<String>,
    /// The key for --qdrant-url
    #[arg(long, env = "QDRANT_API_KEY", hide_env_values = true, value_name = "KEY")]
    pub qdrant_api_key: Option<String>,
    /// A FalkorDB server, such as redis://127.0.0.1:6379
    #[arg(long, env = "FALKORDB_URL", hide_env_values = true, value_name = "URL")]
    pub falkordb_url: Option<String>,
    /// Send traces to this collector (OTLP over HTTP)
    #[arg(long, env = "OTEL_EXPORTER_OTLP_ENDPOINT", value_name = "URL")]
    pub otlp_endpoint: Option<String>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Upload buckets")]
pub struct BucketArgs {
    /// Keep a farm in step with a bucket; may be repeated, or hold a list with commas
    #[arg(
        long = "bucket",
        env = "SMARTFARM_BUCKETS",
        value_name = "[FARM=]s3://BUCKET[/PREFIX]",
        value_delimiter = ','
    )]
    pub buckets: Vec<String>,
    /// How often to list each bucket, for what no notification told
    #[arg(long, env = "SMARTFARM_BUCKET_INTERVAL", default_value_t = 60, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    pub bucket_interval: u64,
    /// An S3 server other than Amazon's, such as http://127.0.0.1:9000
    #[arg(long, env = "AWS_ENDPOINT_URL", value_name = "URL")]
    pub s3_endpoint: Option<String>,
    /// [default: us-east-1]
    #[arg(long, env = "AWS_REGION", value_name = "REGION")]
    pub s3_region: Option<String>,
    /// With no keys, buckets are read anonymously
    #[arg(long, env = "AWS_ACCESS_KEY_ID", hide_env_values = true, value_name = "ID")]
    pub s3_access_key_id: Option<String>,
    /// The secret for --s3-access-key-id
    #[arg(long, env = "AWS_SECRET_ACCESS_KEY", hide_env_values = true, value_name = "KEY")]
    pub s3_secret_access_key: Option<String>,
    /// For temporary keys
    #[arg(long, env = "AWS_SESSION_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    pub s3_session_token: Option<String>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Access")]
pub struct DoorArgs {
    /// A certificate chain, as PEM: for HTTP, and for NATS and MQTT where they listen beyond loopback
    /// [default: beyond loopback, one that is made here]
    #[arg(long, env = "SMARTFARM_TLS_CERT", value_name = "FILE")]
    pub tls_cert: Option<PathBuf>,
    /// Its private key, as PEM
    #[arg(long, env = "SMARTFARM_TLS_KEY", value_name = "FILE")]
    pub tls_key: Option<PathBuf>,
    /// A further host name or address for the certificate that is made here; may be repeated
    #[arg(
        long = "tls-name",
        env = "SMARTFARM_TLS_NAMES",
        value_name = "NAME",
        value_delimiter = ','
    )]
    pub tls_names: Vec<String>,
    /// Serve these without TLS, for devices that have none. Their tokens then cross the network in the clear
    #[arg(long, env = "SMARTFARM_PLAIN_TEXT", value_name = "SERVICE", value_delimiter = ',')]
    pub plain_text: Vec<Service>,
    /// A secret of your choice that reads /metrics, which cover all farms
    #[arg(long, env = "SMARTFARM_METRICS_TOKEN", hide_env_values = true, value_name = "SECRET")]
    pub metrics_token: Option<String>,
    /// How many HTTP requests a second each caller may make [default: 500]
    #[arg(long, env = "SMARTFARM_RATE_LIMIT", value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    pub rate_limit: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Service {
    Http,
    Mqtt,
    Nats,
    Leaf,
}

#[derive(Args)]
pub struct SetupArgs {
    /// Print the paths as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub cache: CacheArgs,
}

#[derive(Args, Clone)]
pub struct UpArgs {
    /// Where the documents and indexes are kept [default: ~/.local/share/smartfarm]
    #[arg(long, env = "SMARTFARM_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// The HTTP address; port 0 picks a free one. Beyond loopback, every caller needs a token
    #[arg(long, env = "SMARTFARM_LISTEN", default_value = "127.0.0.1:8420", value_name = "ADDR", value_parser = address)]
    pub listen: SocketAddr,
    /// The NATS address [default: 127.0.0.1:4222, or a free port if that is taken]
    #[arg(long, env = "SMARTFARM_NATS_LISTEN", value_name = "ADDR", value_parser = address)]
    pub nats_listen: Option<SocketAddr>,
    /// How many readings a second that server takes from each farm; more wait at their sender [default: 200]
    #[arg(long, env = "SMARTFARM_NATS_RATE_LIMIT", value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    pub nats_rate_limit: Option<u32>,
    /// The embedded MQTT broker's address [default: 127.0.0.1:1883, or a free port if that is taken]
    #[arg(long, env = "SMARTFARM_MQTT_LISTEN", value_name = "ADDR", value_parser = address)]
    pub mqtt_listen: Option<SocketAddr>,
    /// How many messages a second that broker takes from each farm; more wait at their sender [default: 200]
    #[arg(long, env = "SMARTFARM_MQTT_RATE_LIMIT", value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    pub mqtt_rate_limit: Option<u32>,
    /// Give the farm `sample` guides and simulated readings, and answer from them
    #[arg(long, conflicts_with = "tls_cert")]
    pub sample: bool,
    #[command(flatten)]
    pub door: DoorArgs,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub services: ServiceArgs,
    #[command(flatten)]
    pub buckets: BucketArgs,
    #[command(flatten)]
    pub mqtt: MqttArgs,
    #[command(flatten)]
    pub link: LinkArgs,
    #[command(flatten)]
    pub cache: CacheArgs,
}

#[derive(Args)]
pub struct WorkerArgs {
    /// `partition` brings `intake` with it; `http` is the door
    #[arg(required = true, value_name = "STAGE", value_parser = role())]
    pub roles: Vec<Role>,
    /// Serve health and metrics here [default with `http`: 127.0.0.1:8420]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub listen: Option<SocketAddr>,
    /// Keep a feed of these farms for edge boxes to follow
    #[arg(long = "feed", env = "SMARTFARM_FEEDS", value_name = "FARM", value_delimiter = ',')]
    pub feeds: Vec<FarmId>,
    #[command(flatten)]
    pub door: DoorArgs,
    #[command(flatten)]
    pub models: ModelArgs,
    #[command(flatten)]
    pub services: ServiceArgs,
    #[command(flatten)]
    pub buckets: BucketArgs,
    #[command(flatten)]
    pub mqtt: MqttArgs,
    #[command(flatten)]
    pub cache: CacheArgs,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Stage(StageName),
    Http,
}

fn role() -> impl TypedValueParser<Value = Role> {
    let names = StageName::ALL.map(StageName::as_str).into_iter().chain(["http"]);
    PossibleValuesParser::new(names)
        .map(|name| serde_json::from_value(name.into()).map_or(Role::Http, Role::Stage))
}

fn pooling() -> impl TypedValueParser<Value = Pooling> {
    PossibleValuesParser::new(["mean", "cls", "last"]).map(|name| match name.as_str() {
        "mean" => Pooling::Mean,
        "cls" => Pooling::First,
        _ => Pooling::Last,
    })
}
