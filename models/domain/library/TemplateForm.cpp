#include "models/domain/library/TemplateForm.h"

#include "models/core/Text.h"
#include "models/document/Document.h"

#include <QLocale>

#include <cmath>

namespace ty {
namespace {

QString shortestText(double value)
{
    const bool isOrdinary = std::abs(value) >= 1e-6 && std::abs(value) < 1e15;
    return QString::number(value, isOrdinary ? 'f' : 'g', QLocale::FloatingPointShortest);
}

Result<QString> acceptNumber(const DeclaredParameter& declared, const QString& typed)
{
    const Result<double> number = declared.type == ParameterType::Float ? parseNumber(typed) : parseWholeNumber(typed);
    if (!number)
        return Error{ErrorCode::Invalid, (number.error().message + ' ' + declared.description).trimmed()};
    if (*number < declared.min.value_or(*number) || *number > declared.max.value_or(*number))
        return Error{ErrorCode::Invalid,
                     Tr::tr("%1 is out of range. It must be %2.").arg(inQuotes(typed), declared.rangeText())};
    if (declared.type == ParameterType::Float)
        return shortestText(*number);
    // Read again as a whole number, since a double cannot hold a 64-bit seed.
    bool isWhole = false;
    if (const qint64 whole = typed.trimmed().toLongLong(&isWhole); isWhole)
        return QString::number(whole);
    if (*number != std::floor(*number) || std::abs(*number) > 1e15)
        return Error{ErrorCode::Invalid, Tr::tr("%1 is not a whole number of up to 18 digits.").arg(inQuotes(typed))};
    return QString::number(static_cast<qint64>(*number));
}

bool sameWords(const QString& a, const QString& b)
{
    const auto plain = [](const QString& text) {
        return text.simplified().toLower().replace(' ', '-').replace('_', '-');
    };
    return plain(a) == plain(b);
}

Result<QString> acceptValue(const DeclaredParameter& declared, const QString& typed)
{
    if (declared.type == ParameterType::String)
        return typed;
    if (declared.type == ParameterType::Boolean) {
        const bool isOn = TRY(parseBoolean(typed));
        return QString(isOn ? "true" : "false");
    }
    if (declared.type != ParameterType::Choice)
        return acceptNumber(declared, typed);
    if (declared.choices.contains(typed.trimmed()))
        return typed.trimmed();
    for (const QString& choice : declared.choices) {
        if (sameWords(choice, typed))
            return choice;
    }
    return Error{ErrorCode::Invalid,
                 Tr::tr("%1 is not a choice here.").arg(inQuotes(typed)) + suggestion(typed, declared.choices)};
}

/// The value that the job gives, or else the default. Empty if there is neither.
Result<QString> valueFor(const DeclaredParameter& declared, const Parameter* given)
{
    if (given && given->isList)
        return Error{ErrorCode::Invalid, Tr::tr("This takes one value, not a list.")};
    const bool isOn = given && given->isFlag() && declared.type == ParameterType::Boolean;
    QString typed;
    if (isOn)
        typed = "true";
    else if (given)
        typed = given->values.value(0);
    if (declared.sensitive && typed == secretMask)
        return typed;
    Result<QString> fallback = declared.defaultValue.isEmpty() ? QString() : declared.accept(declared.defaultValue);
    if (typed.isEmpty() && fallback && fallback->isEmpty() && declared.required)
        return Error{ErrorCode::Invalid, Tr::tr("The template needs a value for this.")};
    if (typed.isEmpty())
        return fallback;
    Result<QString> value = declared.accept(typed);
    if (value && fallback && !declared.editable && *value != *fallback)
        return Error{ErrorCode::Invalid, Tr::tr("The template fixes this at %1.").arg(inQuotes(*fallback))};
    return value;
}

void applyParameters(const TemplateForm& form, JobSpec& job, const QList<Parameter>& own, QList<FieldError>& errors)
{
    const QStringList names = textsOf(form.parameters, &DeclaredParameter::name);
    QList<Parameter> settled;
    for (const DeclaredParameter& declared : form.parameters) {
        QList<Parameter> given = job.parameters;
        given.removeIf([&](const Parameter& other) { return form.parameter(other.name) != &declared; });
        const Result<QString> value = valueFor(declared, given.isEmpty() ? nullptr : &given.first());
        const QString field = "parameters." + declared.name;
        if (given.size() > 1)
            errors << FieldError{field, Tr::tr("The parameter %1 is given twice.").arg(inQuotes(declared.name))};
        if (!value) {
            errors << FieldError{field, value.error().message};
            settled << given.mid(0, 1);
        } else if (declared.type == ParameterType::String && declared.editable && !declared.required
                   && !declared.sensitive && given.value(0).values == QStringList(QString())) {
            settled << Parameter{declared.name, {QString()}};
        } else if (declared.flag ? *value == "true" : !value->isEmpty()) {
            settled << Parameter{declared.name, declared.flag ? QStringList() : QStringList(*value)};
        }
        if (declared.sensitive && given.isEmpty())
            job.sensitive.removeAll(declared.name);
        else if (declared.sensitive && !job.sensitive.contains(declared.name))
            job.sensitive << declared.name;
    }
    for (const Parameter& parameter : std::as_const(job.parameters)) {
        if (form.parameter(parameter.name))
            continue;
        settled << parameter;
        if (!form.takesOtherParameters() && std::ranges::count(own, parameter.name, &Parameter::name) == 0)
            errors << FieldError{"parameters." + parameter.name,
                                 Tr::tr("The template has no such parameter.")
                                     + (names.isEmpty() ? QString() : suggestion(parameter.name, names))};
    }
    job.parameters = settled;
}

/// A source is an input by its `input` or its name. The inputs that are left take the other sources, in order.
void applyInputs(const TemplateForm& form, JobSpec& job, QList<FieldError>& errors)
{
    QList<DataSource> sources = job.dataSources();
    const auto isFree = [&form](const DataSource& source) {
        return source.input.isEmpty() && std::ranges::count(form.inputs, source.name, &DeclaredInput::name) == 0;
    };
    for (const DeclaredInput& input : form.inputs) {
        auto source = std::ranges::find_if(sources, [&input](const DataSource& s) { return s.answersTo(input.name); });
        const auto spare = std::ranges::find_if(sources, isFree);
        if (source == sources.end() && input.required && spare != sources.end()) {
            source = spare;
            source->input = input.name;
        }
        if (source == sources.end()) {
            if (input.required)
                errors << FieldError{"data", Tr::tr("The template needs a data source for %1. %2")
                                                 .arg(inQuotes(input.name), input.description)
                                                 .trimmed()};
            continue;
        }
        if (source->mountAt.isEmpty())
            source->mountAt = input.mountAt;
        if (!source->format.isEmpty() && !input.formats.isEmpty() && !input.formats.contains(source->format))
            errors << FieldError{QString("data[%1].format").arg(source - sources.begin()),
                                 Tr::tr("%1 is labelled %2, and the template reads %3.")
                                     .arg(inQuotes(source->name), source->format, input.formats.join(", "))};
    }
    if (job.data)
        job.data = sources;
}

std::optional<FieldError> declarationError(const DeclaredParameter& declared)
{
    const bool isNumeric = declared.type == ParameterType::Integer || declared.type == ParameterType::Float;
    const Result<QString> fallback =
        declared.defaultValue.isEmpty() ? QString() : declared.accept(declared.defaultValue);
    if (declared.name.isEmpty())
        return FieldError{"name", Tr::tr("A parameter needs a name.")};
    if ((declared.type == ParameterType::Choice) == declared.choices.isEmpty())
        return FieldError{"choices", declared.choices.isEmpty() ? Tr::tr("List the choices.")
                                                                : Tr::tr("Only the type “choice” has choices.")};
    if (!isNumeric && (declared.min || declared.max))
        return FieldError{declared.min ? "min" : "max", Tr::tr("Only an integer or a float has a range.")};
    if (declared.min && declared.max && *declared.min > *declared.max)
        return FieldError{"max", Tr::tr("The maximum is below the minimum.")};
    if (declared.sensitive && !declared.defaultValue.isEmpty())
        return FieldError{"default", Tr::tr("A sensitive parameter has no default, since a template can be read.")};
    if (!fallback)
        return FieldError{"default", fallback.error().message};
    if (!declared.editable && fallback->isEmpty())
        return FieldError{"default", Tr::tr("A parameter that cannot be edited needs a default.")};
    if (declared.flag && (declared.type != ParameterType::Boolean || *fallback == "true" || declared.required))
        return FieldError{"flag", Tr::tr("A bare flag is a boolean that is not required, and is off by default.")};
    return std::nullopt;
}

} // namespace

Result<QString> DeclaredParameter::accept(const QString& typed) const
{
    Result<QString> value = acceptValue(*this, typed);
    if (!value && sensitive)
        return Error{ErrorCode::Invalid, Tr::tr("This is not a valid %1. %2").arg(keyOf(type), rangeText()).trimmed()};
    return value;
}

QString DeclaredParameter::rangeText() const
{
    if (min && max)
        return Tr::tr("%1 to %2").arg(shortestText(*min), shortestText(*max));
    if (min || max)
        return min ? Tr::tr("%1 or more").arg(shortestText(*min)) : Tr::tr("%1 or less").arg(shortestText(*max));
    return choices.join(", ");
}

const DeclaredParameter* TemplateForm::parameter(const QString& name) const
{
    const auto found =
        std::ranges::find_if(parameters, [&name](const DeclaredParameter& other) { return sameKey(other.name, name); });
    return found == parameters.end() ? nullptr : &*found;
}

QStringList TemplateForm::formats() const
{
    QStringList all;
    for (const DeclaredInput& input : inputs)
        all << input.formats;
    return distinct(all);
}

void TemplateForm::apply(JobSpec& job, const QList<Parameter>& given, QList<FieldError>& errors) const
{
    applyParameters(*this, job, given, errors);
    applyInputs(*this, job, errors);
}

QList<FieldError> TemplateForm::check() const
{
    QList<FieldError> errors;
    for (qsizetype i = 0; i < parameters.size(); ++i) {
        std::optional<FieldError> error = declarationError(parameters[i]);
        if (!error && parameter(parameters[i].name) != &parameters[i])
            error = FieldError{"name", Tr::tr("The parameter %1 is declared twice.").arg(inQuotes(parameters[i].name))};
        if (error)
            errors << FieldError{QString("parameters[%1].%2").arg(i).arg(error->field), error->message};
    }
    for (qsizetype i = 0; i < inputs.size(); ++i) {
        if (inputs[i].name.isEmpty() || std::ranges::count(inputs.first(i), inputs[i].name, &DeclaredInput::name) > 0)
            errors << FieldError{QString("inputs[%1].name").arg(i), Tr::tr("Each input needs a name of its own.")};
    }
    return errors;
}

} // namespace ty
