#include "ui/pages/wizard/steps/NameStep.h"

#include "models/domain/job/JobWorkspace.h"
#include "models/domain/spec/JobFields.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

NameStep::NameStep(JobDraft& draft) : WizardStep(draft, tr("Name"))
{
    m_style->addItems({"--name=value", "--name value", tr("name=value (Hydra)"), tr("Not passed")});
    FormField* name = fieldFor("name", m_name);
    m_code = new CodeSection(*this);
    m_parametersField = placeErrors("parameters", new FormField({}, m_parameters));
    placeErrors("sensitive", m_parametersField);
    m_sweepField = placeErrors("sweep", new FormField({}, m_sweep));
    m_modelField = fieldFor("baseModel", m_model);
    m_curves = new CurveSection(*this);
    m_training = panel(column(
        {m_modelField, gap(space::xs), row({makeLabel(jobField("parameters").label, Type::Strong), stretch, m_style}),
         m_parametersField, m_warning, gap(space::xs), makeLabel(jobField("sweep").label, Type::Strong), m_sweepField,
         gap(space::xs), m_curves},
        10));
    setLayout(
        column({makeLabel(tr("Name and code"), Type::Heading),
                row({{name, 2}, {fieldFor("description", m_description), 3}}, space::m), m_code, m_training, stretch},
               10));
    setFocusProxy(m_name);

    connect(&draft, &JobDraft::nameSuggested, this, [this] { m_name->setText(spec().name); });
    connect(m_name, &QLineEdit::textEdited, this, [this](const QString& text) { store("name", &JobSpec::name, text); });
    connect(m_description, &QLineEdit::textEdited, this,
            [this](const QString& text) { store("description", &JobSpec::description, text); });
    connect(m_model, &ModelPicker::edited, this, [this] { store("baseModel", &JobSpec::baseModel, m_model->model()); });
    connect(m_parameters, &CompoundEditor::edited, this, [this, &draft](const QString& name) {
        draft.edit(name.isEmpty() ? "parameters" : "parameters." + name,
                   [this](JobSpec& spec) { m_parameters->storeIn(spec); });
    });
    connect(m_sweep, &CompoundEditor::edited, this, [this] { store("sweep", &JobSpec::sweep, m_sweep->sweep()); });
    connect(m_style, &QComboBox::activated, this, [this](int index) {
        store("parameterStyle", &JobSpec::parameterStyle, static_cast<ParameterStyle>(index));
    });
}

void NameStep::load()
{
    m_name->setText(spec().name);
    m_description->setText(spec().description);
    m_description->setCursorPosition(0);
    m_code->load();
    m_curves->load();
    loadParameters();
    m_sweep->setSweep(spec().sweep);
    m_style->setCurrentIndex(static_cast<int>(spec().parameterStyle.value_or(ParameterStyle::Equals)));
}

void NameStep::refresh()
{
    m_code->refresh();
    m_training->setVisible(spec().templateName != workspaceTemplate);
    if (!m_parameters->shows(library().formFor(spec())))
        loadParameters();
    m_warning->setVisible(m_parameters->hasSensitive());
    m_sweep->offerFrom(draft().asStored(), library().formFor(spec()));
    m_sweepField->setHint(spec().sweep.isEmpty()
                              ? tr("Try several values of a parameter, with one job for each.")
                              : tr("One job for each combination. These values replace the parameter's own."));
    const bool arePassed = spec().parameterStyle != ParameterStyle::None;
    QString hint = tr("These are kept with the job as notes. The program does not get them.");
    if (!m_parameters->takesOthers())
        hint = QString();
    else if (arePassed)
        hint = tr("[8, 4] passes a list to one job. A value may use "
                  "{output}, {checkpoints} and {data.NAME}.");
    m_parametersField->setHint(hint);
}

void NameStep::loadParameters()
{
    const TemplateForm* form = library().formFor(spec());
    m_parameters->load(spec(), form);
    m_model->load(form ? form->models : QList<ModelOffer>(), spec().baseModel);
    const bool offersModels = form && !form->models.isEmpty();
    m_modelField->setVisible(offersModels || !spec().baseModel.isEmpty() || !spec().code.as<BuiltInCode>());
    m_modelField->setHint(offersModels ? QString() : tr("Optional. The script finds it in TRAINYARD_BASE_MODEL."));
    m_style->setVisible(m_parameters->takesOthers());
}

} // namespace ty::ui
