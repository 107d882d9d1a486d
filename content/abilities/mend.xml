<ability name="Mend" cooldown="3" sound="gulp">
  <heal amount="12"/>
</ability>
