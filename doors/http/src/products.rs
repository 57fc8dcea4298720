//! The farm's list of products, from which sprays take their intervals.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use smartfarm_journal::stated_intervals;
use smartfarm_schemas::api::{Filters, SearchRequest};
use smartfarm_schemas::ids::{DocumentName, FarmId};
use smartfarm_schemas::journal::{NamedProduct, Product, ProductList, product_key};
use smartfarm_schemas::labels::StatedIntervals;
use smartfarm_schemas::limits::{MAX_HITS, MAX_PRODUCTS};
use smartfarm_state::FarmState;

use crate::extract::{JsonBody, Path, Trace};
use crate::problem::ApiError;
use crate::questions::search;

const LABEL_WORDS: &str =
    "days before harvest interval PHI re-entry REI hours 안전사용기준 수확 일 전 출입";

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<ProductList>, ApiError> {
    Ok(Json(ProductList { products: state.journal.book(&farm).await?.products }))
}

pub async fn set(
    State(state): State<FarmState>,
    Path((farm, name)): Path<(FarmId, String)>,
    JsonBody(product): JsonBody<Product>,
) -> Result<Json<NamedProduct>, ApiError> {
    let named = NamedProduct { name: name.trim().to_owned(), product };
    named.check()?;
    let mut others = state.journal.book(&farm).await?.products;
    others.retain(|own| product_key(&own.name) != product_key(&name));
    if let Some(other) = others.iter().find(|other| named.names().any(|name| other.is_called(name)))
    {
        return Err(ApiError::new(
            StatusCode::CONFLICT,
            format!("{:?} has one of these names already", other.name),
        ));
    }
    if others.len() >= MAX_PRODUCTS {
        return Err(ApiError::bad_request(format!("a farm may have {MAX_PRODUCTS} products")));
    }
    state.journal.set_product(&farm, &name, Some(named.clone())).await?;
    Ok(Json(named))
}

pub async fn delete(
    State(state): State<FarmState>,
    Path((farm, name)): Path<(FarmId, String)>,
) -> Result<StatusCode, ApiError> {
    match state.journal.set_product(&farm, &name, None).await? {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(ApiError::not_found(format!("there is no product {name:?}"))),
    }
}

pub async fn label(
    State(state): State<FarmState>,
    Path((farm, name)): Path<(FarmId, DocumentName)>,
    trace: Trace,
) -> Result<Json<StatedIntervals>, ApiError> {
    let status = state.catalog.get(&farm, &name.id()).await?.status();
    if status.is_none_or(|own| own.searchable_version.is_none()) {
        return Err(ApiError::not_found(format!(
            "{name} is not among the documents that have been read"
        )));
    }
    let filters = Filters { documents: Some(vec![name]), ..Default::default() };
    let request =
        SearchRequest { query: LABEL_WORDS.into(), k: Some(MAX_HITS), explain: None, filters };
    let Json(found) =
        search(State(state.clone()), Path(farm.clone()), trace, JsonBody(request)).await?;
    let mut passages = Vec::from_iter(found.hits.into_iter().map(|hit| hit.source));
    passages.sort_by_key(|source| source.passage);
    Ok(Json(StatedIntervals {
        stated: stated_intervals(&passages, &state.edits.glossary(&farm).await?.1),
    }))
}
