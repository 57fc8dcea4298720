//! Decoders of the Llama architecture with a byte-level vocabulary, such as SmolLM2 and Granite.

use anyhow::ensure;

use super::gguf::{Gguf, Rows};
use super::{Source, vocabulary};

pub fn describe(source: &Source<'_>, gguf: &mut Gguf) -> anyhow::Result<()> {
    let config = &source.config;
    ensure!(
        config["rope_scaling"].is_null(),
        "a model with rope scaling cannot be imported: give a GGUF file instead"
    );
    ensure!(
        config["attention_bias"] != true && config["mlp_bias"] != true,
        "a Llama model with biases cannot be imported"
    );
    let architecture = if config["model_type"] == "granite" { "granite" } else { "llama" };
    let key = |name: &str| format!("{architecture}.{name}");
    source.describe_shape(architecture, gguf)?;
    // All that sets Granite apart.
    for (ours, theirs) in [
        ("attention.scale", "attention_multiplier"),
        ("embedding_scale", "embedding_multiplier"),
        ("residual_scale", "residual_multiplier"),
        ("logit_scale", "logits_scaling"),
    ] {
        if let Some(scale) = config[theirs].as_f64() {
            gguf.set(&key(ours), scale as f32);
        }
    }
    let heads = source.size("num_attention_heads")?;
    let key_heads = source.size("num_key_value_heads").unwrap_or(heads);
    let head_size = source.size("head_dim").unwrap_or(source.size("hidden_size")? / heads.max(1));
    gguf.set(&key("attention.head_count_kv"), key_heads);
    gguf.set(&key("attention.key_length"), head_size);
    gguf.set(&key("attention.value_length"), head_size);
    gguf.set(
        &key("attention.layer_norm_rms_epsilon"),
        config["rms_norm_eps"].as_f64().unwrap_or(1e-6) as f32,
    );
    gguf.set(&key("rope.dimension_count"), head_size);
    gguf.set(&key("rope.freq_base"), config["rope_theta"].as_f64().unwrap_or(10_000.0) as f32);
    if let Some(template) = source.optional_json("tokenizer_config.json")?["chat_template"].as_str()
    {
        gguf.set("tokenizer.chat_template", template);
    } else if let Ok(template) = std::fs::read_to_string(source.folder.join("chat_template.jinja"))
    {
        gguf.set("tokenizer.chat_template", template.as_str());
    }
    vocabulary::describe(source, gguf)?;

    gguf.add_quantised("token_embd.weight", "model.embed_tokens.weight", Rows::Same);
    gguf.add_exact("output_norm.weight", "model.norm.weight", Rows::Same);
    if source.weights.has("lm_head.weight") {
        gguf.add_quantised("output.weight", "lm_head.weight", Rows::Same);
    }
    let rotary = Rows::InterleaveHalves { head_size: head_size as usize };
    for layer in 0..source.size("num_hidden_layers")? {
        for (ours, theirs, rows) in [
            ("attn_norm", "input_layernorm", Rows::Same),
            ("attn_q", "self_attn.q_proj", rotary),
            ("attn_k", "self_attn.k_proj", rotary),
            ("attn_v", "self_attn.v_proj", Rows::Same),
            ("attn_output", "self_attn.o_proj", Rows::Same),
            ("ffn_norm", "post_attention_layernorm", Rows::Same),
            ("ffn_gate", "mlp.gate_proj", Rows::Same),
            ("ffn_up", "mlp.up_proj", Rows::Same),
            ("ffn_down", "mlp.down_proj", Rows::Same),
        ] {
            gguf.add_quantised(
                &format!("blk.{layer}.{ours}.weight"),
                &format!("model.layers.{layer}.{theirs}.weight"),
                rows,
            );
        }
    }
    Ok(())
}
