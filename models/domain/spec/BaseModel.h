#pragma once

#include "models/domain/spec/JobSpec.h"

// What is known of the base models of the built-in trainings without asking their hub.
namespace ty {

/// `meta-llama/Llama-2-7b-hf` for `llama-2-7b`. Any other name stays as it is.
QString hubNameOf(const QString& model);

/// Whether its publisher hands it out only to those who have accepted a licence.
bool isGatedModel(const QString& hubName);

/// The bytes that `llm-finetuning` needs on each GPU, or in each task's memory if it has none. Nothing for another job,
/// and for a model whose size is neither known nor in its name. docs/templates.md has the method.
std::optional<qint64> fineTuningMemory(const JobSpec& spec);

/// Says so, and what would help, if none of the machines has that much.
std::optional<QString> whyModelCannotFit(const JobSpec& spec, const QList<Machine>& machines);

} // namespace ty
