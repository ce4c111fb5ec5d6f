#include "ui/pages/wizard/ParameterEditor.h"

#include <QRegularExpression>

namespace ty::ui {
namespace {

/// With quotation marks or more brackets inside, it is JSON or Hydra's, and stays one value.
bool looksLikeList(const QString& text)
{
    static const QRegularExpression list(R"(^\[[^][{}"']*\]\z)");
    return text.contains(list);
}

QString valueText(const Parameter& parameter)
{
    if (parameter.isList)
        return '[' + parameter.values.join(", ") + ']';
    const QString text = parameter.values.value(0);
    return looksLikeList(text) ? '"' + text + '"' : text;
}

Parameter parameterFrom(const PairEditor::Pair& typed, const QList<Parameter>& loaded)
{
    const auto& [name, text] = typed;
    const auto before = std::ranges::find(loaded, name, &Parameter::name);
    if (before != loaded.end() && valueText(*before) == text)
        return *before;
    if (text.size() > 2 && text.startsWith('"') && text.endsWith('"') && looksLikeList(text.sliced(1).chopped(1)))
        return {name, {text.sliced(1).chopped(1)}};
    if (looksLikeList(text))
        return {name, text.sliced(1).chopped(1).trimmed().split(QRegularExpression(R"(\s*,\s*)"), Qt::SkipEmptyParts),
                true};
    return {name, text.isEmpty() ? QStringList() : QStringList(text)};
}

} // namespace

ParameterEditor::ParameterEditor(const FormContext& context)
    : m_declared(new FieldSet({}, context)),
      m_others(new PairEditor({tr("Add parameter"), tr("Parameter name"), tr("Value, or empty for a flag")})),
      m_hidden(
          new FieldRows({.add = tr("Add sensitive parameter"), .unnamed = tr("New parameter"), .mark = tr("Sensitive")},
                        sensitiveParameterEntries(), context))
{
    add(m_declared);
    add(m_others);
    add(m_hidden);
}

void ParameterEditor::load(const JobSpec& spec, const TemplateForm* form)
{
    m_form = form ? *form : TemplateForm{};
    m_loaded = spec.parameters;
    TemplateForm shown = m_form;
    DocumentNode values = DocumentNode::map();
    QList<PairEditor::Pair> pairs;
    DocumentNode hidden = DocumentNode::list();
    for (const Parameter& parameter : spec.parameters) {
        if (!shown.parameter(parameter.name) && spec.isSensitive(parameter.name)) {
            DocumentNode& row = hidden.children.emplace_back(DocumentNode::map());
            row.addText("name", parameter.name);
            row.addText("value", valueText(parameter));
            continue;
        }
        if (const DeclaredParameter* declared = shown.parameter(parameter.name);
            declared && spec.isSensitive(parameter.name))
            shown.parameters[declared - shown.parameters.constData()].hide();
        if (shown.parameter(parameter.name))
            values.set(parameter.name, DocumentNode::of(parameter.isFlag() ? "true" : parameter.values.join(", ")));
        else
            pairs.emplace_back(parameter.name, valueText(parameter));
    }
    QList<FormEntry> entries;
    m_hasSensitive = std::ranges::any_of(shown.parameters, &DeclaredParameter::sensitive);
    for (const DeclaredParameter& declared : std::as_const(shown.parameters))
        entries << entryFor(declared);
    m_declared->setEntries(entries);
    m_declared->setValues(values);
    m_declared->setVisible(!entries.isEmpty());
    m_others->setPairs(pairs);
    m_hidden->setRows(hidden);
    m_hidden->setVisible(m_form.takesOtherParameters() || !hidden.children.empty());
    m_others->setVisible(m_form.takesOtherParameters() || !pairs.isEmpty());
}

void ParameterEditor::storeIn(JobSpec& spec) const
{
    QList<Parameter> parameters;
    for (const DeclaredParameter& declared : m_form.parameters) {
        if (const DocumentNode value = m_declared->values().value(declared.name); !value.isNull())
            parameters << Parameter{declared.name, {value.text}};
    }
    for (const PairEditor::Pair& pair : m_others->pairs())
        parameters << parameterFrom(pair, m_loaded);
    spec.sensitive.removeIf([this](const QString& name) { return !m_form.parameter(name); });
    for (const DocumentNode& row : m_hidden->rows().children) {
        parameters << parameterFrom({row.value("name").text.trimmed(), row.value("value").text}, m_loaded);
        spec.sensitive << parameters.last().name;
    }
    spec.parameters = parameters;
}

} // namespace ty::ui
