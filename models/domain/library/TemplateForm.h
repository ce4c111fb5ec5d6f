#pragma once

#include "models/domain/spec/JobSpec.h"

namespace ty {

enum class ParameterType { String, Integer, Float, Boolean, Choice };
constexpr auto enumKeys(ParameterType)
{
    return std::array{"string", "integer", "float", "boolean", "choice"};
}

struct DeclaredParameter {
    QString name;
    QString label;
    QString description;
    ParameterType type = ParameterType::String;
    QString defaultValue;
    std::optional<double> min;
    std::optional<double> max;
    QStringList choices;
    bool required = false;
    bool editable = true;
    bool sensitive = false;
    bool flag = false; ///< A boolean that is passed as a bare flag when true, and left out when false.

    QString title() const { return label.isEmpty() ? name : label; }
    void hide()
    {
        sensitive = editable = true;
        defaultValue.clear();
    }
    /// The value as the script gets it, or what is wrong with it. The message never shows a sensitive value.
    Result<QString> accept(const QString& typed) const;
    /// "1 to 100", "adam, sgd", or nothing.
    QString rangeText() const;

    bool operator==(const DeclaredParameter&) const = default;
};

struct DeclaredInput {
    QString name;
    QString description;
    QStringList formats;
    QString mountAt;
    bool required = true;

    bool operator==(const DeclaredInput&) const = default;
};

/// A base model that the picker offers.
struct ModelOffer {
    QString name;
    QString title;

    bool operator==(const ModelOffer&) const = default;
};

/// What a template asks of a job. The wizard builds its form from this, and the server enforces it.
struct TemplateForm {
    QList<DeclaredParameter> parameters;
    bool otherParameters = false; ///< Whether a job may add parameters beside the declared ones.
    QList<DeclaredInput> inputs;
    QList<ModelOffer> models;
    QStringList packages; ///< That its code imports.
    bool starter = false; ///< Its code is only an example, and gives way to a job's own.

    bool onlyDeclared = false; ///< A job may add no parameters even if none is declared.

    /// Letter case, `-` and `_` do not matter.
    const DeclaredParameter* parameter(const QString& name) const;
    bool takesOtherParameters() const { return otherParameters || (parameters.isEmpty() && !onlyDeclared); }
    /// Of all its inputs.
    QStringList formats() const;

    /// Gives the job its defaults, normal values and inputs, and adds to `errors` what it breaks. `given` are the
    /// parameters that the template itself sets. Doing this twice changes nothing.
    void apply(JobSpec& job, const QList<Parameter>& given, QList<FieldError>& errors) const;
    /// What is wrong with the declarations themselves.
    QList<FieldError> check() const;

    bool operator==(const TemplateForm&) const = default;
};

} // namespace ty
